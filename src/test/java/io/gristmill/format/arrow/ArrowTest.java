package io.gristmill.format.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

class ArrowTest {
  private static final int[] OFFSETS = {0, 2, 2, 3, 99};

  private final ArrowWriter writer =
      new ArrowWriter(
          List.of(
              ArrowColumn.longs("id", () -> new long[] {-1, 2, Long.MAX_VALUE, 99}),
              ArrowColumn.doubles(
                  "price", ArrowType.FLOAT32, () -> new double[] {0.1, Double.NaN, 3}),
              ArrowColumn.ints("bin", ArrowType.UINT16, () -> new int[] {0, 300, 65_535}),
              ArrowColumn.doubles("values", ArrowType.FLOAT64, () -> new double[] {0.1, 2, 3})
                  .inLists(() -> OFFSETS),
              ArrowColumn.bytes("labels", () -> new byte[] {1, 0, 1}).inLists(() -> OFFSETS)),
          Map.of("gristmill.format", "1"));

  @Test
  void arrowJavaReadsWhatWeWrite() throws IOException {
    try (RootAllocator memory = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(writer.write(3)), memory)) {
      assertThat(reader.loadNextBatch()).isTrue();
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      ValueVectorUtility.validateFull(batch);
      assertThat(batch.getSchema().getCustomMetadata()).containsEntry("gristmill.format", "1");
      assertThat(batch.getVector("id").getObject(2)).isEqualTo(Long.MAX_VALUE);
      assertThat(batch.getVector("price").getObject(0)).isEqualTo(0.1f);
      assertThat(batch.getVector("price").isNull(1)).isTrue();
      assertThat(batch.getVector("bin").getObject(2)).isEqualTo((char) 65_535);
      assertThat(batch.getVector("values").getObject(0)).isEqualTo(List.of(0.1, 2.0));
      assertThat(batch.getVector("labels").getObject(1)).isEqualTo(List.of());
      assertThat(reader.loadNextBatch()).isFalse();
    }
  }

  @Test
  void weReadWhatWeWrite() throws IOException {
    ArrowReader reader = new ArrowReader("batch", new ByteArrayInputStream(writer.write(3)));
    ArrowBatch batch = reader.next();
    assertThat(batch.row(0).values())
        .containsExactly(-1L, 0.1f, 0L, List.of(0.1, 2.0), List.of(1L, 0L));
    assertThat(batch.row(1).values()).containsExactly(2L, null, 300L, List.of(), List.of());
    assertThat(reader.next()).isNull();
  }

  @Test
  void theOverheadCoversAnEmptyBatch() {
    assertThat(writer.write(0).length).isLessThanOrEqualTo(writer.overhead());
  }

  @Test
  void everyCutIsNoticed() {
    byte[] stream = writer.write(3);
    for (int length = 0; length < stream.length; length++) {
      byte[] cut = Arrays.copyOf(stream, length);
      assertThatThrownBy(() -> readAll(cut))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("cut off");
    }
  }

  @Test
  void damageGivesValuesOrALocatedError() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      byte[] stream = writer.write(3);
      for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
        stream[random.nextInt(stream.length)] = (byte) random.nextInt();
      }
      try {
        readAll(stream);
      } catch (DataException e) {
        assertThat(e).hasMessageContaining("near byte");
      }
    }
  }

  private static void readAll(byte[] stream) throws IOException {
    ArrowReader reader = new ArrowReader("batch", new ByteArrayInputStream(stream));
    for (ArrowBatch batch; (batch = reader.next()) != null; ) {
      for (int row = 0; row < batch.rows(); row++) {
        assertThat(batch.row(row)).isNotEmpty();
      }
    }
  }
}
