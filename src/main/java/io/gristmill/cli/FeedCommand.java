package io.gristmill.cli;

import io.gristmill.feed.Trial;
import io.gristmill.flink.Job;
import io.gristmill.flink.feed.FeedJob;
import io.gristmill.format.arrow.ArrowReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Turns samples into Arrow batches or LightGBM shards, on an embedded Flink.",
    footer = {
      "%nExamples:",
      "  gristmill feed clicks.yaml --check",
      "  gristmill feed clicks.yaml --set input.until=end"
    })
final class FeedCommand extends JobCommand {
  private static final int SHOWN = 5;

  @Option(
      names = "--check",
      description = "Tries the settings on some records, and writes nothing.")
  boolean check;

  @Override
  Job load(Path config, List<String> overrides) throws IOException {
    return FeedJob.load(config, overrides);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!check) {
      return super.call();
    }
    Trial trial = ((FeedJob) job()).trial();
    PrintWriter out = out();
    if (!trial.batches().isEmpty()) {
      ArrowSummary.print(
          new ArrowReader("the first batch", new ByteArrayInputStream(trial.batches().get(0))),
          SHOWN,
          out);
      out.println();
    }
    for (Trial.Rejected each :
        trial.rejected().subList(0, Math.min(SHOWN, trial.rejected().size()))) {
      out.println(Printable.line("would be rejected: " + each.place() + ": " + each.reason()));
    }
    trial.requireSoundSettings();
    trial.doubt().ifPresent(doubt -> out.println(Printable.line(doubt)));
    out.println(verdict(trial));
    return 0;
  }

  private static String verdict(Trial trial) {
    long samples = trial.feed().samples();
    if (samples == 0) {
      return "The settings are sound, but the input has no records yet to try them on.";
    }
    long unknown = trial.unknownTargets();
    return "Tried %,d records: %,d would be rejected%s. Nothing was written."
        .formatted(
            samples,
            trial.rejected().size(),
            unknown == 0
                ? ""
                : ", and %,d have a target that is not in the tree".formatted(unknown));
  }
}
