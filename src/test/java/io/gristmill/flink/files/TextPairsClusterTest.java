package io.gristmill.flink.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.flink.feed.FeedJob;
import io.gristmill.local.LocalRunner;
import io.gristmill.testing.Batches;
import io.gristmill.testing.Cli;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import io.gristmill.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real questions and answers, as text and as DSSM files, through the feed to Python. */
@Extra
class TextPairsClusterTest {
  private static final int PAIRS = 1190;

  private final Path data = Outside.data("samples/dssm");
  private final String dssmFiles =
      "[%s, %s]".formatted(data.resolve("query.f32.bin"), data.resolve("doc.f32.bin"));

  @TempDir Path folder;

  @Test
  void textGivesTheRowsOfTheDssmFilesWhereverItIsAscii() throws IOException {
    String text = "{kind: text, vocabulary: " + data.resolve("trigrams.txt") + "}";
    List<Map<String, Object>> fromText =
        feed(
            "text",
            "input: {files: %s, columns: [query, doc]}\nfeatures: {query: %s, doc: %s}"
                .formatted(data.resolve("pairs.tsv"), text, text));
    List<Map<String, Object>> fromDssm =
        feed("dssm", "input: {format: dssm, files: " + dssmFiles + "}");

    assertThat(fromText).hasSameSizeAs(fromDssm).hasSize(PAIRS);
    List<String> lines = Files.readAllLines(data.resolve("pairs.tsv"));
    int compared = 0;
    for (int line = 0; line < PAIRS; line++) {
      if (US_ASCII.newEncoder().canEncode(lines.get(line))) {
        assertThat(fromText.get(line)).as(lines.get(line)).isEqualTo(fromDssm.get(line));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(900);
  }

  @Test
  void pyarrowReadsEachFileWhole() throws Exception {
    feed("dssm", "input: {format: dssm, epochs: 2, files: " + dssmFiles + "}\nbatch: {rows: 32}");
    // The non-zeros are those that the data's own notes give.
    assertThat(
            Outside.run("python", "src/test/python/count_pairs.py", folder.resolve("dssm")).lines())
        .containsExactly(
            "epoch 0: 38 batches, 1190 rows, 56643 + 149772",
            "epoch 1: 38 batches, 1190 rows, 56643 + 149772");
  }

  @Test
  void theExampleLearnsFromTheLiveFeed() throws Exception {
    String name = TestBroker.unique("pairs");
    TestBroker.kafka().createTopic(name, 1);
    String report;
    try (LocalRunner unused =
        LocalRunner.start(example("pairs_feed.yaml", name, "input.topic=" + name))) {
      TestBroker.kafka().publish(name, Files.readAllLines(data.resolve("pairs.tsv")));
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Batches.rowsOf(Batches.in(name + ".batches")).size() == PAIRS);
      report = train(name);
    }
    List<Double> losses = figures("loss", report);
    assertThat(losses.get(losses.size() - 1)).isLessThan(losses.get(0) / 2);
    assertRanksWell(report);
  }

  @Test
  void theExampleLearnsFromEpochsOfDssmFiles() throws Exception {
    String name = TestBroker.unique("dssm");
    LocalRunner.run(example("dssm_feed.yaml", name, "input.files=" + dssmFiles));
    assertRanksWell(train(name, "--passes=1"));
  }

  private static void assertRanksWell(String report) {
    List<Double> first = figures("first", report);
    double untrained = first.get(first.size() - 1);
    assertThat(first.get(first.size() - 2))
        .isGreaterThan(untrained)
        .isGreaterThan(30 * figures("chance", report).get(0));
  }

  private static String train(String name, String... options) throws Exception {
    List<String> args = new ArrayList<>(List.of("-B", "examples/two_tower_trainer.py"));
    args.addAll(List.of(TestBroker.address(), name + ".batches"));
    args.addAll(List.of(options));
    String report = Outside.run("python", args.toArray());
    System.out.print(report);
    return report;
  }

  private static List<Double> figures(String name, String report) {
    return Pattern.compile(name + " ([\\d.]+)")
        .matcher(report)
        .results()
        .map(match -> Double.valueOf(match.group(1)))
        .toList();
  }

  private FeedJob example(String file, String name, String input) throws IOException {
    return FeedJob.load(
        Path.of("examples", file),
        List.of(
            input,
            "name=" + name,
            "state=" + folder,
            "kafka.bootstrap.servers=" + TestBroker.address(),
            "output.topic=" + name + ".batches"));
  }

  private List<Map<String, Object>> feed(String name, String settings) throws IOException {
    String yaml = "name: %s\n%s\noutput: {files: %s}".formatted(name, settings, name);
    Cli.ok("feed", Files.writeString(folder.resolve(name + ".yaml"), yaml));
    return Batches.rowsOf(OutputFiles.streams(folder.resolve(name)));
  }
}
