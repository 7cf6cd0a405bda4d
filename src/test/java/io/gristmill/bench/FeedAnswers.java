package io.gristmill.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.format.arrow.ArrowBatch;
import io.gristmill.format.arrow.ArrowReader;
import io.gristmill.testing.TestKafka;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowingConsumer;

/** Sums up a feed's whole output, so that ours and the plain job's can be compared. */
final class FeedAnswers {
  private static final ObjectMapper JSON = new ObjectMapper();

  private long rows;
  private long sum;

  private FeedAnswers() {}

  /** The number of rows, and the sum of every value in the named columns. */
  static List<Long> ofBatches(TestKafka kafka, String topic, List<String> columns) {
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
  static List<Long> ofRecords(TestKafka kafka, String topic) {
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

  private List<Long> over(TestKafka kafka, String topic, ThrowingConsumer<byte[]> reader) {
    kafka.forEach(topic, record -> reader.accept(record.value()));
    return List.of(rows, sum);
  }
}
