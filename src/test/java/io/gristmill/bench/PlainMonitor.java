package io.gristmill.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/**
 * The monitor as one would first write it: a Jackson POJO, a shuffle of every record by model, and
 * Flink's sliding window, with counts for each type. Flink needs the POJOs to be public.
 */
public final class PlainMonitor {
  private static final ObjectMapper JSON = new ObjectMapper();

  private PlainMonitor() {}

  /** A record as it is read. */
  public static final class Prediction {
    public String model;
    public List<String> gold;
    public List<String> predicted;
  }

  /** A window's chunks by type. */
  public static final class Chunks {
    public Map<String, Long> gold = new HashMap<>();
    public Map<String, Long> predicted = new HashMap<>();
    public Map<String, Long> correct = new HashMap<>();
  }

  private record Span(String type, int from, int to) {}

  static DataStream<String> score(DataStream<String> records) {
    return records
        .map(record -> JSON.readValue(record, Prediction.class))
        .keyBy(prediction -> prediction.model)
        .window(SlidingEventTimeWindows.of(Duration.ofSeconds(60), Duration.ofSeconds(10)))
        .aggregate(new Sum(), new Write());
  }

  private static List<Span> spans(List<String> tags) {
    List<Span> spans = new ArrayList<>();
    for (int from = 0, to; from < tags.size(); from = to) {
      to = from + 1;
      if (!tags.get(from).equals("O")) {
        String type = tags.get(from).substring(2);
        while (to < tags.size() && tags.get(to).startsWith("I-") && tags.get(to).endsWith(type)) {
          to++;
        }
        spans.add(new Span(type, from, to));
      }
    }
    return spans;
  }

  private static final class Sum implements AggregateFunction<Prediction, Chunks, Chunks> {
    private static final long serialVersionUID = 1L;

    @Override
    public Chunks createAccumulator() {
      return new Chunks();
    }

    @Override
    public Chunks add(Prediction prediction, Chunks sum) {
      Set<Span> gold = new HashSet<>(spans(prediction.gold));
      gold.forEach(span -> sum.gold.merge(span.type, 1L, Long::sum));
      for (Span span : spans(prediction.predicted)) {
        sum.predicted.merge(span.type, 1L, Long::sum);
        if (gold.contains(span)) {
          sum.correct.merge(span.type, 1L, Long::sum);
        }
      }
      return sum;
    }

    @Override
    public Chunks merge(Chunks more, Chunks sum) {
      more.gold.forEach((type, n) -> sum.gold.merge(type, n, Long::sum));
      more.predicted.forEach((type, n) -> sum.predicted.merge(type, n, Long::sum));
      more.correct.forEach((type, n) -> sum.correct.merge(type, n, Long::sum));
      return sum;
    }

    @Override
    public Chunks getResult(Chunks sum) {
      return sum;
    }
  }

  private static final class Write
      extends ProcessWindowFunction<Chunks, String, String, TimeWindow> {
    private static final long serialVersionUID = 1L;

    @Override
    public void process(String model, Context context, Iterable<Chunks> sums, Collector<String> out)
        throws IOException {
      Chunks sum = sums.iterator().next();
      out.collect(
          JSON.writeValueAsString(
              Map.of(
                  "model", model,
                  "end", Instant.ofEpochMilli(context.window().getEnd()).toString(),
                  "gold", total(sum.gold),
                  "predicted", total(sum.predicted),
                  "correct", total(sum.correct),
                  "types", sum)));
    }

    private static long total(Map<String, Long> byType) {
      return byType.values().stream().mapToLong(Long::longValue).sum();
    }
  }
}
