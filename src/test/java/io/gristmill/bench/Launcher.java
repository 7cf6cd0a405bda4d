package io.gristmill.bench;

import io.gristmill.testing.Outside;
import java.io.IOException;
import java.nio.file.Path;

/** Runs a command as a user does, in a new JVM. */
final class Launcher {
  private Launcher() {}

  /** Expects success, and returns the standard output. */
  static String run(Object... args) throws IOException, InterruptedException {
    return Outside.run(Path.of("bin", "gristmill").toAbsolutePath().toString(), args);
  }
}
