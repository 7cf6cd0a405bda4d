package io.gristmill.flink.feed;

import io.gristmill.config.TopicRange;
import io.gristmill.feed.Feed;
import io.gristmill.flink.kafka.Clients;
import io.gristmill.flink.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Gives a feed the first and the last few records of a topic's range, to try the settings on. */
final class Preview {
  static final int SAMPLES = 1000;
  private static final int MOST_PARTITIONS = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Feed feed;
  private final Instant deadline = Instant.now().plus(PATIENCE);

  private Preview(KafkaConsumer<byte[], byte[]> consumer, Feed feed) {
    this.consumer = consumer;
    this.feed = feed;
  }

  static void read(Clients clients, TopicRange range, Feed feed) {
    Map<Integer, Long> starts;
    Map<Integer, Long> ends;
    try (Topics topics = Topics.connect(clients)) {
      starts = topics.offsets(range.topic(), range.from());
      ends = topics.offsets(range.topic(), range.bounded() ? range.until() : TopicRange.END);
    }
    starts.entrySet().removeIf(start -> start.getValue() >= ends.getOrDefault(start.getKey(), 0L));
    if (starts.isEmpty()) {
      return;
    }
    Properties properties = clients.consumer();
    properties.put("max.partition.fetch.bytes", Integer.toString(1 << 18));
    properties.put("fetch.max.wait.ms", "10");
    int share = SAMPLES / 2 / Math.min(starts.size(), MOST_PARTITIONS);
    try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(properties)) {
      Preview preview = new Preview(consumer, feed);
      starts.entrySet().stream()
          .limit(MOST_PARTITIONS)
          .forEach(
              start -> {
                TopicPartition partition = new TopicPartition(range.topic(), start.getKey());
                long end = ends.getOrDefault(start.getKey(), 0L);
                long middle = Math.min(end, start.getValue() + share);
                preview.read(partition, start.getValue(), middle, share);
                preview.read(partition, Math.max(middle, end - share), end, share);
              });
    } catch (OffsetOutOfRangeException e) {
      // Retention has just moved the start; what was read so far will do.
    }
  }

  private void read(TopicPartition partition, long from, long until, int mostSamples) {
    long enough = feed.samples() + mostSamples;
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    while (consumer.position(partition) < until
        && feed.samples() < enough
        && Instant.now().isBefore(deadline)) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
        if (record.value() != null && record.offset() < until && feed.samples() < enough) {
          feed.accept(record.value(), record.partition(), record.offset(), record.timestamp(), 0);
        }
      }
    }
  }
}
