package io.gristmill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.flink.monitor.MonitorJob;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/** The monitor job on simulated predictions of 20 tags a side, one each millisecond. */
final class MonitorSuite implements Suite {
  private static final int TAGS = 20;
  private static final int SENTENCES = 50_021;
  private static final int MODELS = 8;
  private static final String SIX_PANES = "windows: [{size: 60s, every: 10s}]";

  private final SimulatedTags tags = SimulatedTags.of(TAGS * SENTENCES, 0.12, 0.03);
  private final List<String> gold = sentences(tags.gold());
  private final List<String> predicted = sentences(tags.predicted());

  @Override
  public void run(Bench bench) throws Exception {
    try (Jobs jobs = new Jobs(bench)) {
      slidingWindow(bench, jobs);
      models(bench, jobs, "monitor, one model", 1);
      models(bench, jobs, "monitor, 1,000 models", 1000);
      manyLines(bench, jobs);
      goldJoin(bench, jobs);
    }
  }

  private void slidingWindow(Bench bench, Jobs jobs) throws Exception {
    String work = "monitor, sliding window";
    if (!bench.wants(work)) {
      return;
    }
    int records = bench.scaled(2_400_000);
    Jobs.Topic topic = jobs.load(records, i -> scored(i, MODELS).getBytes(UTF_8));
    Jobs.Side ours = monitor(jobs, topic, SIX_PANES);
    Jobs.Side thirtyPanes =
        jobs.ours("30 panes, not 6", MonitorJob::load, topic, "windows: [{size: 5m, every: 10s}]");
    Jobs.Side plain =
        jobs.plain(
            topic,
            WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofMinutes(1)),
            PlainMonitor::score);
    bench.compare(
        work,
        records,
        "records",
        ours.contender(),
        thirtyPanes.contender(),
        jobs.readLimit(topic).contender(),
        plain.contender());
    assertThat(windows(jobs, ours)).isNotEmpty().isEqualTo(windows(jobs, plain));
    ours.reportCost(work, records);
  }

  private void models(Bench bench, Jobs jobs, String work, int models) throws Exception {
    if (bench.wants(work)) {
      int records = bench.scaled(500_000);
      Jobs.Topic topic = jobs.load(records, i -> scored(i, models).getBytes(UTF_8));
      alone(bench, jobs, work, records, monitor(jobs, topic, SIX_PANES), records);
    }
  }

  private void manyLines(Bench bench, Jobs jobs) throws Exception {
    String work = "monitor, 100 lines a message, lz4";
    if (bench.wants(work)) {
      int messages = bench.scaled(10_000);
      Jobs.Topic topic =
          jobs.load(
              messages,
              100,
              "lz4",
              message ->
                  IntStream.range(100 * message, 100 * message + 100)
                      .mapToObj(i -> scored(i, MODELS))
                      .collect(Collectors.joining("\n"))
                      .getBytes(UTF_8));
      alone(bench, jobs, work, 100 * messages, monitor(jobs, topic, SIX_PANES), 100 * messages);
    }
  }

  /** Two models predict each request, and every fifth request gets gold. */
  private void goldJoin(Bench bench, Jobs jobs) throws Exception {
    String work = "monitor, gold join";
    if (!bench.wants(work)) {
      return;
    }
    int labelled = bench.scaled(20_000);
    String prediction = "{\"id\":\"r%s\",\"model\":\"v%s\",\"predicted\":%s}";
    Jobs.Topic predictions =
        jobs.load(
            10 * labelled,
            i ->
                prediction
                    .formatted(i / 2, i % 2, predicted.get(i / 2 % SENTENCES))
                    .getBytes(UTF_8));
    Jobs.Topic answers =
        jobs.load(
            labelled,
            10,
            "none",
            i ->
                "{\"id\":\"r%s\",\"gold\":%s}"
                    .formatted(5 * i, gold.get(5 * i % SENTENCES))
                    .getBytes(UTF_8));
    String yaml = SIX_PANES + "\ngold: {topic: " + answers.name() + ", wait: 24h}";
    alone(bench, jobs, work, 11 * labelled, monitor(jobs, predictions, yaml), 2 * labelled);
  }

  /** Times our job with nothing beside it, and checks that it scored so many sequences. */
  private static void alone(
      Bench bench, Jobs jobs, String work, int records, Jobs.Side ours, int sequences)
      throws Exception {
    bench.compare(work, records, "records", ours.contender());
    long scored = 0;
    ObjectMapper json = new ObjectMapper();
    for (String record : jobs.kafka().readText(ours.output())) {
      if (record.contains("\"window\":\"total\"") && record.contains("\"final\":true")) {
        scored += json.readTree(record).get("sequences").asLong();
      }
    }
    assertThat(scored).isEqualTo(sequences);
    ours.reportCost(work, records);
  }

  private static Jobs.Side monitor(Jobs jobs, Jobs.Topic topic, String yaml) {
    return jobs.ours("monitor", MonitorJob::load, topic, yaml);
  }

  /** The last gold, predicted and correct counts of each model's windows. */
  private static Map<String, List<Long>> windows(Jobs jobs, Jobs.Side side) throws IOException {
    Map<String, List<Long>> counts = new HashMap<>();
    ObjectMapper json = new ObjectMapper();
    for (String record : jobs.kafka().readText(side.output())) {
      JsonNode score = json.readTree(record);
      if (score.hasNonNull("end")) {
        counts.put(
            score.get("model").asText() + " " + score.get("end").asText(),
            List.of(
                score.get("gold").asLong(),
                score.get("predicted").asLong(),
                score.get("correct").asLong()));
      }
    }
    return counts;
  }

  /** Models change every five records, so that each of the four partitions has them all. */
  private String scored(int record, int models) {
    return "{\"model\":\"tagger-v"
        + record / 5 % models
        + "\",\"gold\":"
        + gold.get(record % SENTENCES)
        + ",\"predicted\":"
        + predicted.get(record % SENTENCES)
        + "}";
  }

  private static List<String> sentences(int[] labels) {
    return IntStream.range(0, SENTENCES)
        .mapToObj(
            i ->
                Arrays.stream(labels, i * TAGS, (i + 1) * TAGS)
                    .mapToObj(SimulatedTags.LABELS::get)
                    .collect(Collectors.joining("\",\"", "[\"", "\"]")))
        .toList();
  }
}
