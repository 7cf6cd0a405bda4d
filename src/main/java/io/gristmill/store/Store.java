package io.gristmill.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads files by location, so that the same code serves a laptop and any Flink file system. */
public interface Store extends Serializable {
  /**
   * Opens a file as it is stored.
   *
   * @throws NoSuchFileException if it is not there
   */
  InputStream open(String location) throws IOException;

  boolean isFolder(String location) throws IOException;

  default byte[] read(String location) throws IOException {
    try (InputStream in = open(location)) {
      return in.readAllBytes();
    }
  }

  /** The local disk, where a location is a path. */
  record Local() implements Store {
    @Override
    public InputStream open(String location) throws IOException {
      return Files.newInputStream(Path.of(location));
    }

    @Override
    public boolean isFolder(String location) {
      return Files.isDirectory(Path.of(location));
    }
  }
}
