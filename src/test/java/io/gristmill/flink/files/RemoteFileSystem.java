package io.gristmill.flink.files;

import java.net.URI;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** The local disk under the scheme {@code remote:}, so that only Flink's interface can reach it. */
public final class RemoteFileSystem implements FileSystemFactory {
  @Override
  public String getScheme() {
    return "remote";
  }

  @Override
  public FileSystem create(URI location) {
    return new LocalFileSystem() {
      @Override
      public URI getUri() {
        return URI.create("remote:///");
      }
    };
  }
}
