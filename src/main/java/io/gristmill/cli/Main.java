package io.gristmill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code gristmill} command. */
@Command(
    name = "gristmill",
    description = "Turns raw samples in Kafka into training batches, and keeps live model scores.",
    footer = "%nExample:%n  gristmill demo --for 60s")
public final class Main {
  /** Each command's class is its name, capitalised, and then {@code Command}. */
  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "feed",
          "monitor",
          "bins",
          "tree",
          "promote",
          "score",
          "show",
          "dashboard",
          "broker",
          "publish",
          "tail");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        run(
            args,
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8)));
  }

  /** Runs one command and returns its exit status. */
  public static int run(String[] args, PrintWriter out, PrintWriter err) {
    CommandLine line = new CommandLine(new Main());
    // Loading only the command that was asked for keeps the start of file commands short.
    boolean named = args.length > 0 && COMMANDS.contains(args[0]);
    for (String name : named ? List.of(args[0]) : COMMANDS) {
      String type = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
      try {
        line.addSubcommand(name, Class.forName(Main.class.getPackageName() + "." + type));
      } catch (ClassNotFoundException e) {
        // Not built yet.
      }
    }
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, ignored) -> Errors.reportUsage(e, err))
        .setExecutionExceptionHandler((e, command, parsed) -> Errors.report(e, err));
    try {
      return line.execute(args);
    } catch (OutOfMemoryError e) {
      return Errors.report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }
}
