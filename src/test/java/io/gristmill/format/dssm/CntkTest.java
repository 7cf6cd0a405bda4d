package io.gristmill.format.dssm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.format.dssm.DssmReader.ShortBatch;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares minibatches with what CNTK's own reader gave for the same files. */
@Extra
class CntkTest {
  private final ObjectMapper json = new ObjectMapper();

  @ParameterizedTest
  @CsvSource({"f32, FLOAT", "f64, DOUBLE"})
  void minibatchesEqualCntks(String type, Precision precision) throws IOException {
    JsonNode expected = json.readTree(Outside.data("samples/dssm/expected.json").toFile());
    DssmPair data =
        DssmPair.open(
            Outside.data("samples/dssm/query." + type + ".bin"),
            Outside.data("samples/dssm/doc." + type + ".bin"));
    assertThat(data.doc().precision()).isEqualTo(precision);
    assertThat(data.doc().dim()).isEqualTo(expected.get("dim").asInt());

    DssmReader reader = new DssmReader(data);
    reader.startEpoch(0, expected.get("minibatchSize").asInt(), ShortBatch.KEEP);
    int number = 0;
    for (JsonNode sums : expected.get(type).get("minibatches")) {
      assertThat(reader.next()).isTrue();
      assertThat(reader.samples()).isEqualTo(sums.get("samples").asInt());
      assertSums(reader.query(), sums.get("query"));
      assertSums(reader.doc(), sums.get("doc"));
      JsonNode full = expected.get(type).get("full").get(Integer.toString(number++));
      if (full != null) {
        assertArrays(reader.query(), full.get("query"));
        assertArrays(reader.doc(), full.get("doc"));
        assertThat(reader.labels(expected.get("labelRows").asInt()))
            .isEqualTo(json.treeToValue(full.get("labels"), float[].class));
      }
    }
    assertThat(reader.endOfData()).isTrue();
  }

  private static void assertSums(CscMatrix matrix, JsonNode sums) {
    assertThat(matrix.entries()).isEqualTo(sums.get("nnz").asInt());
    assertThat(Arrays.stream(values(matrix)).sum()).isEqualTo(sums.get("valueSum").asDouble());
    assertThat(Arrays.stream(matrix.rowIndices(), 0, matrix.entries()).asLongStream().sum())
        .isEqualTo(sums.get("indexSum").asLong());
  }

  private void assertArrays(CscMatrix matrix, JsonNode arrays) throws IOException {
    assertThat(Arrays.copyOf(matrix.colIndices(), matrix.columns() + 1))
        .isEqualTo(json.treeToValue(arrays.get("colIndices"), int[].class));
    assertThat(Arrays.copyOf(matrix.rowIndices(), matrix.entries()))
        .isEqualTo(json.treeToValue(arrays.get("rowIndices"), int[].class));
    assertThat(values(matrix)).isEqualTo(json.treeToValue(arrays.get("values"), double[].class));
  }

  private static double[] values(CscMatrix matrix) {
    return IntStream.range(0, matrix.entries()).mapToDouble(matrix::value).toArray();
  }
}
