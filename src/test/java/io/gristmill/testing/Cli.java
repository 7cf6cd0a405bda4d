package io.gristmill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One run of the {@code gristmill} command in this JVM. */
public record Cli(int status, String out, String err) {

  public static Cli run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int status = Main.run(words, new PrintWriter(out), new PrintWriter(err));
    return new Cli(status, out.toString(), err.toString());
  }

  /** Runs a command that must succeed. */
  public static Cli ok(Object... args) {
    Cli result = run(args);
    assertThat(result.status).as(result.err).isZero();
    return result;
  }
}
