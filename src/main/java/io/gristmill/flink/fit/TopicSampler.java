package io.gristmill.flink.fit;

import io.gristmill.DataException;
import io.gristmill.config.TopicRange;
import io.gristmill.flink.Message;
import io.gristmill.flink.kafka.Clients;
import io.gristmill.flink.kafka.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads short runs of messages from all over a topic's range. The range is fixed when the sampler
 * is opened, so each reading finds the same messages. It joins no group and commits nothing.
 */
public final class TopicSampler implements AutoCloseable {
  private static final int MOST_RUNS = 256;

  /** What is fetched beyond the end of a run is wasted. */
  private static final int FETCH_BYTES = 128 << 10;

  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The offsets {@code [from, to)} of a partition. */
  private record Span(TopicPartition partition, long from, long to) {
    long size() {
      return to - from;
    }
  }

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<Span> spans = new ArrayList<>();

  private TopicSampler(KafkaConsumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  /** A range that starts at the end holds nothing yet, so there the topic's past stands for it. */
  public static TopicSampler open(Clients clients, TopicRange range) {
    Map<Integer, Long> starts;
    Map<Integer, Long> ends;
    try (Topics topics = Topics.connect(clients)) {
      long from = range.from() == TopicRange.END ? TopicRange.START : range.from();
      starts = topics.offsets(range.topic(), from);
      ends = topics.offsets(range.topic(), range.bounded() ? range.until() : TopicRange.END);
    }
    Properties settings = clients.consumer();
    settings.put("max.partition.fetch.bytes", Integer.toString(FETCH_BYTES));
    settings.put("fetch.max.wait.ms", "5");
    settings.put("auto.offset.reset", "earliest");
    TopicSampler sampler = new TopicSampler(new KafkaConsumer<>(settings));
    try {
      sampler.findSpans(range.topic(), starts, ends);
      return sampler;
    } catch (KafkaException e) {
      sampler.close();
      throw failure(range.topic(), e);
    }
  }

  /** A span stops short of a transaction that is still open, which no reader gets past. */
  private void findSpans(String topic, Map<Integer, Long> starts, Map<Integer, Long> ends) {
    List<TopicPartition> partitions =
        starts.keySet().stream().map(number -> new TopicPartition(topic, number)).toList();
    Map<TopicPartition, Long> committed = consumer.endOffsets(partitions);
    for (TopicPartition partition : partitions) {
      long from = starts.getOrDefault(partition.partition(), 0L);
      long to =
          Math.min(
              ends.getOrDefault(partition.partition(), 0L), committed.getOrDefault(partition, 0L));
      if (from < to) {
        spans.add(new Span(partition, from, to));
      }
    }
  }

  /** The offsets in the range. Compaction and transactions leave some without a message. */
  public long offsets() {
    return spans.stream().mapToLong(Span::size).sum();
  }

  /**
   * Reads about so many offsets, or all if there are no more. Each partition gives its share, in
   * runs that lie evenly from its first offset to its last.
   *
   * @return how many offsets that was
   */
  public long read(long wanted, Consumer<Message> messages) {
    long covered = 0;
    double total = (double) offsets();
    for (Span span : spans) {
      double share = span.size() / total;
      for (Span run : runs(span, (long) Math.ceil(wanted * share), share)) {
        read(run, messages);
        covered += run.size();
      }
    }
    return covered;
  }

  private static List<Span> runs(Span span, long wanted, double share) {
    if (wanted >= span.size()) {
      return List.of(span);
    }
    long count = Math.min(wanted, Math.max(2, Math.round(MOST_RUNS * share)));
    double gap = (double) (span.size() - wanted) / (double) Math.max(1, count - 1);
    List<Span> runs = new ArrayList<>();
    for (long run = 0; run < count; run++) {
      long shifted = span.from() + Math.round(run * gap);
      runs.add(
          new Span(
              span.partition(),
              shifted + wanted * run / count,
              shifted + wanted * (run + 1) / count));
    }
    return runs;
  }

  private void read(Span run, Consumer<Message> messages) {
    TopicPartition partition = run.partition();
    try {
      consumer.assign(List.of(partition));
      consumer.seek(partition, run.from());
      long movedAt = System.nanoTime();
      for (long position = run.from(); position < run.to(); ) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.offset() < run.to()) {
            messages.accept(
                new Message(
                    record.value(), record.partition(), record.offset(), record.timestamp(), 0));
          }
        }
        if (consumer.position(partition) > position) {
          position = consumer.position(partition);
          movedAt = System.nanoTime();
        } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
          throw new DataException(
              "Kafka has sent nothing of " + partition + " for a minute; check the broker");
        }
      }
    } catch (KafkaException e) {
      throw failure(partition.topic(), e);
    }
  }

  private static DataException failure(String topic, KafkaException e) {
    return new DataException("cannot read the topic '" + topic + "': " + e.getMessage(), e);
  }

  @Override
  public void close() {
    consumer.close();
  }
}
