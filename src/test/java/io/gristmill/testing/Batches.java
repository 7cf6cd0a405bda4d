package io.gristmill.testing;

import io.gristmill.format.arrow.ArrowBatch;
import io.gristmill.format.arrow.ArrowReader;
import io.gristmill.format.arrow.ArrowSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The decoded content of one Arrow stream. */
public record Batches(ArrowSchema schema, List<Map<String, Object>> rows) {

  public static Batches of(byte[] stream) {
    try {
      ArrowReader reader = new ArrowReader("batch", new ByteArrayInputStream(stream));
      List<Map<String, Object>> rows = new ArrayList<>();
      for (ArrowBatch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int row = 0; row < batch.rows(); row++) {
          rows.add(batch.row(row));
        }
      }
      return new Batches(reader.schema(), rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every committed message of a topic on the test broker. */
  public static List<Batches> in(String topic) {
    return TestBroker.kafka().read(topic).stream().map(record -> of(record.value())).toList();
  }

  public static List<Map<String, Object>> rowsOf(List<Batches> streams) {
    return streams.stream().flatMap(stream -> stream.rows().stream()).toList();
  }

  public String metadata(String key) {
    return schema.metadata().get("gristmill." + key);
  }
}
