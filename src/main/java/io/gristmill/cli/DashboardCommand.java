package io.gristmill.cli;

import io.gristmill.SettingsException;
import io.gristmill.config.Section;
import io.gristmill.dashboard.Dashboard;
import io.gristmill.dashboard.WatchedJob;
import io.gristmill.local.StopSignal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "dashboard",
    sortOptions = false,
    description = "Serves a live page and Prometheus metrics for jobs, wherever they run.",
    footer = "%nExample:%n  gristmill dashboard clicks.yaml ner.yaml --port 8080")
final class DashboardCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "CONFIG", description = "The jobs' settings, in YAML.")
  List<Path> configs = List.of();

  @Option(
      names = "--port",
      paramLabel = "P",
      description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where to listen. The page has no login, and shows rejected records. Default: ${DEFAULT-VALUE}.")
  String host = Dashboard.LOOPBACK;

  @Option(
      names = "--history",
      paramLabel = "N",
      description =
          "The score records to read back from each partition. Default: ${DEFAULT-VALUE}.")
  long history = Dashboard.DEFAULT_HISTORY;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Overrides a setting of each job.")
  List<String> overrides = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (history < 0) {
      throw new SettingsException("--history must be 0 or more, not " + history);
    }
    List<WatchedJob> jobs = new ArrayList<>();
    for (Path config : configs) {
      jobs.add(WatchedJob.read(Section.load(config, overrides)));
    }
    try (StopSignal signal = StopSignal.install();
        Dashboard dashboard = Dashboard.start(jobs, host, port, history)) {
      spec.commandLine().getOut().println("Dashboard: " + dashboard.url());
      spec.commandLine().getOut().println("Metrics:   " + dashboard.url() + "metrics");
      signal.await();
    }
    return 0;
  }
}
