package io.gristmill.flink.monitor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the committed records of partitions end. The broker's end offset does not say: the
 * offsets before it may hold only transaction markers and aborted records, which no reader sees.
 */
final class PartitionEnds {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration LOOK = Duration.ofMillis(200);

  /** A range of offsets that holds no record. */
  private record Gap(long from, long to) {}

  private final Properties settings = new Properties();
  private final String topic;
  private final Map<Integer, Gap> gaps = new HashMap<>();
  private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;

  PartitionEnds(Properties consumer, String topic) {
    this.topic = topic;
    settings.putAll(consumer);
    settings.remove("client.id");
    settings.put("max.partition.fetch.bytes", "65536");
    settings.put("fetch.max.wait.ms", "50");
    // A new partition is read from offset 0, which retention may have taken.
    settings.put("auto.offset.reset", "earliest");
  }

  /** For each partition with the offset that is to be read next, an offset past its records. */
  Map<Integer, Long> of(Map<Integer, Long> next) {
    Map<Integer, Long> ends = new HashMap<>();
    if (next.isEmpty()) {
      return ends;
    }
    KafkaConsumer<byte[], byte[]> kafka = consumer;
    if (kafka == null) {
      consumer = kafka = new KafkaConsumer<>(settings);
    }
    List<TopicPartition> all = next.keySet().stream().map(this::name).toList();
    kafka.assign(all);
    kafka.endOffsets(all, PATIENCE).forEach((name, end) -> ends.put(name.partition(), end));
    Map<Integer, Gap> unsure = new HashMap<>();
    next.forEach(
        (partition, offset) -> {
          Gap gap = gapFrom(partition, offset);
          if (gap.to < requireNonNull(ends.get(partition))) {
            unsure.put(partition, gap);
          }
        });
    widen(kafka, unsure);
    next.forEach(
        (partition, offset) ->
            ends.computeIfPresent(
                partition, (same, end) -> gapFrom(partition, offset).to >= end ? offset : end));
    return ends;
  }

  /** Makes a call that waits for the broker give up. Any thread may do this. */
  void interrupt() {
    KafkaConsumer<byte[], byte[]> kafka = consumer;
    if (kafka != null) {
      kafka.wakeup();
    }
  }

  void close() {
    KafkaConsumer<byte[], byte[]> kafka = consumer;
    if (kafka != null) {
      kafka.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Reads on from the end of each gap, and extends it if no record comes. */
  private void widen(KafkaConsumer<byte[], byte[]> kafka, Map<Integer, Gap> unsure) {
    if (unsure.isEmpty()) {
      return;
    }
    kafka.assign(unsure.keySet().stream().map(this::name).toList());
    unsure.forEach((partition, gap) -> kafka.seek(name(partition), gap.to));
    ConsumerRecords<byte[], byte[]> records = kafka.poll(LOOK);
    unsure.forEach(
        (partition, gap) -> {
          if (records.records(name(partition)).isEmpty()) {
            gaps.put(partition, new Gap(gap.from, kafka.position(name(partition), PATIENCE)));
          }
        });
  }

  private Gap gapFrom(int partition, long offset) {
    Gap known = gaps.get(partition);
    return known != null && known.from == offset ? known : new Gap(offset, offset);
  }

  private TopicPartition name(int partition) {
    return new TopicPartition(topic, partition);
  }
}
