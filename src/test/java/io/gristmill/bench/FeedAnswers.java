package io.gristmill.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.format.arrow.ArrowBatch;
import io.gristmill.format.arrow.ArrowReader;
import io.gristmill.testing.TestKafka;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Sums up a feed's whole output, so that ours and the plain job's can be compared. */
final class FeedAnswers {
  private static final ObjectMapper JSON = new ObjectMapper();

  private long rows;
  private long sum;

  private interface Reader {
    void read(byte[] message) throws IOException;
  }

  private FeedAnswers() {}

  /** The number of rows, and the sum of every value in the named columns. */
  static List<Long> ofBatches(TestKafka kafka, String topic, List<String> columns)
      throws IOException {
    FeedAnswers answers = new FeedAnswers();
    return answers.over(
        kafka,
        topic,
        message -> {
          ArrowBatch batch = new ArrowReader(topic, new ByteArrayInputStream(message)).next();
          answers.rows += batch.rows();
          for (int row = 0; row < batch.rows() && !columns.isEmpty(); row++) {
            Map<String, Object> cells = batch.row(row);
            columns.forEach(column -> answers.add(cells.get(column)));
          }
        });
  }

  /** The same for the plain job's bins and, if it has them, history nodes. */
  static List<Long> ofRecords(TestKafka kafka, String topic) throws IOException {
    FeedAnswers answers = new FeedAnswers();
    return answers.over(
        kafka,
        topic,
        message -> {
          JsonNode record = JSON.readTree(message);
          answers.rows++;
          record.path("bins").forEach(bin -> answers.sum += bin.longValue());
          record.path("nodes").forEach(node -> answers.sum += node.longValue());
        });
  }

  private void add(Object cell) {
    if (cell instanceof List<?> list) {
      list.forEach(this::add);
    } else {
      sum += (Long) cell;
    }
  }

  /** A message at a time, since the output need not fit in memory. */
  private List<Long> over(TestKafka kafka, String topic, Reader reader) throws IOException {
    try (KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(topic)) {
      var ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          reader.read(record.value());
        }
      }
    }
    return List.of(rows, sum);
  }
}
