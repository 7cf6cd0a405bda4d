package io.gristmill.flink.feed;

import io.gristmill.config.TopicRange;
import io.gristmill.feed.Feed;
import io.gristmill.flink.kafka.Clients;
import io.gristmill.flink.kafka.SpanReader;
import io.gristmill.flink.kafka.SpanReader.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Gives a feed the first and the last few records of a topic's range, to try the settings on. */
final class Preview {
  static final int SAMPLES = 1000;
  private static final int MOST_PARTITIONS = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Preview() {}

  static void read(Clients clients, TopicRange range, Feed feed) {
    try (SpanReader topic = new SpanReader(clients, range)) {
      Instant deadline = Instant.now().plus(PATIENCE);
      List<Span> spans = topic.spans().stream().limit(MOST_PARTITIONS).toList();
      for (Span span : spans) {
        int share = SAMPLES / 2 / spans.size();
        for (Span end : endsOf(span, share)) {
          long enough = feed.samples() + share;
          topic.read(
              end,
              record ->
                  feed.accept(
                      record.value(), record.partition(), record.offset(), record.timestamp(), 0),
              () -> feed.samples() < enough && Instant.now().isBefore(deadline));
        }
      }
    }
  }

  private static List<Span> endsOf(Span span, int length) {
    long middle = Math.min(span.to(), span.from() + length);
    return List.of(
        span.part(span.from(), middle), span.part(Math.max(middle, span.to() - length), span.to()));
  }
}
