package io.gristmill.testing;

import io.gristmill.local.Broker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;

/** One real broker for all the tests of a JVM. Tests keep apart by using {@link #unique} names. */
public final class TestBroker {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final Broker BROKER = start();

  private TestBroker() {}

  public static String address() {
    return BROKER.address();
  }

  /** A name for a job or a topic that no other test has. */
  public static String unique(String stem) {
    return stem + "-" + NAMES.incrementAndGet();
  }

  public static TestKafka kafka() {
    return new TestKafka(Map.of("bootstrap.servers", address()));
  }

  private static Broker start() {
    try {
      Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "broker");
      Broker broker =
          Broker.start(
              folder,
              0,
              Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "500"));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    IOUtils.closeQuietly(broker);
                    FileUtils.deleteDirectoryQuietly(folder.toFile());
                  }));
      return broker;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
