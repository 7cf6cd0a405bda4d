package io.gristmill.cli;

import io.gristmill.local.Broker;
import io.gristmill.local.LogFile;
import io.gristmill.local.StopSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "broker",
    description = "Runs a real single-node Kafka on loopback, until Ctrl-C.",
    footer = "%nExample:%n  gristmill broker --port 9092 --dir kafka-data")
final class BrokerCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--port",
      paramLabel = "P",
      description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
  int port = 9092;

  @Option(
      names = "--dir",
      paramLabel = "D",
      description =
          "Keeps the topics here for the next start. Without it, they go when the broker stops.")
  @Nullable Path folder;

  @Override
  public Integer call() throws IOException {
    Path data = folder != null ? folder : Files.createTempDirectory("gristmill-broker");
    try (StopSignal signal = StopSignal.install();
        LogFile log = LogFile.in(data);
        Broker broker = Broker.start(data, port)) {
      spec.commandLine().getOut().println("Kafka is ready at " + broker.address());
      signal.await();
    } finally {
      if (folder == null) {
        FileUtils.deleteDirectory(data.toFile());
      }
    }
    return 0;
  }
}
