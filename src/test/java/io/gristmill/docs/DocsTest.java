package io.gristmill.docs;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.docs.Page.Block;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import io.gristmill.testing.TestBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types each page's {@code sh} blocks into a shell, in order, as its reader would. */
@Extra
class DocsTest {
  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    return Page.list("docs", ".md");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void theCommandsWork(Path page) throws IOException, InterruptedException {
    Files.createDirectory(folder.resolve("examples"));
    for (Path example : Page.list("examples", "")) {
      if (Files.isRegularFile(example)) {
        save(example.toString(), Files.readString(example));
      }
    }
    for (Block block : Page.read(page).blocks()) {
      Optional<String> name = block.fileName();
      if (name.isPresent()) {
        save(name.get(), block.text());
      } else if (block.language().equals("sh") && !block.text().equals("gristmill broker\n")) {
        run(page, block.text());
      }
    }
  }

  private void save(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), withTestBroker(text));
  }

  private void run(Path page, String commands) throws IOException, InterruptedException {
    // The demo shows its whole course in its own test; here it only has to start and stop.
    String script = withTestBroker(commands).replace("demo --for 60s", "demo --for 5s");
    Path log = folder.resolve(".output");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-e", "-o", "pipefail", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("PATH", path());
    Process shell = builder.start();
    try {
      shell.getOutputStream().close();
      boolean worked = shell.waitFor(5, MINUTES) && shell.exitValue() == 0;
      assertThat(worked).as("%s:%n%s%nprinted:%n%s", page, script, Files.readString(log)).isTrue();
    } finally {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
      shell.destroyForcibly();
    }
  }

  private static String withTestBroker(String text) {
    return text.replace("localhost:9092", TestBroker.address())
        .replaceAll("gristmill (publish|tail) ", "$0--bootstrap " + TestBroker.address() + " ");
  }

  private static String path() {
    List<String> folders = new ArrayList<>(List.of(Path.of("bin").toAbsolutePath().toString()));
    Path peers = Path.of(Outside.program("python")).getParent();
    if (peers != null) {
      folders.add(peers.toString());
    }
    folders.add(System.getenv("PATH"));
    return String.join(File.pathSeparator, folders);
  }
}
