package io.gristmill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The data and the programs that {@link Extra} tests and benchmarks take from outside. */
public final class Outside {
  private Outside() {}

  /** A file of the real data, which lies beside the checkout. */
  public static Path data(String name) {
    Path path = Path.of("..", "shared", "data", name).toAbsolutePath().normalize();
    assertThat(path).as("the shared data").exists();
    return path;
  }

  /** A program of the environment that {@code GRISTMILL_PEERS} names, or else one on the PATH. */
  public static String program(String name) {
    Path installed = Path.of(System.getenv().getOrDefault("GRISTMILL_PEERS", ""), "bin", name);
    return Files.isExecutable(installed) ? installed.toAbsolutePath().toString() : name;
  }

  /** Runs a program to its end, expects success, and returns its standard output. */
  public static String run(String program, Object... args)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(program(program)));
    for (Object arg : args) {
      command.add(arg.toString());
    }
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s printed:%n%s", command, output).isZero();
    return output;
  }
}
