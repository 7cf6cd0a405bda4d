package io.gristmill.binning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real data, against the mappers, bins and files that LightGBM 4.7.0 made of it. */
@Extra
class RealCasesTest {
  private static final String INEXACT = "dense_default_parser";
  private static final String COLLIDING = "synthetic_edges";
  private static final ObjectMapper JSON = new ObjectMapper();

  static Stream<String> identical() {
    return Stream.of(
        "categorical_adult",
        "categorical_wide",
        "dense_sampled_forced",
        "dense_weighted",
        "missing_nan",
        "missing_zero",
        "onehot_mushroom",
        "rank_multival");
  }

  static Stream<String> exactlyParsed() {
    return Stream.concat(identical(), Stream.of(COLLIDING));
  }

  static Stream<String> all() {
    return Stream.concat(exactlyParsed(), Stream.of(INEXACT));
  }

  @ParameterizedTest
  @MethodSource("exactlyParsed")
  void everyMapperIsLightGbms(String name) throws IOException {
    List<BinMapper> mappers = input(name).fit(parameters(name)).schema().mappers();
    for (JsonNode expected : JSON.readTree(bytes(name, "expected.json")).get("features")) {
      BinMapper mapper = mappers.get(expected.get("index").asInt());
      assertThat(mapper.isTrivial()).isEqualTo(expected.get("trivial").asBoolean());
      if (!mapper.isTrivial()) {
        assertMapper(mapper, expected);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("identical")
  void denseAndSparseRowsGiveLightGbmsFile(String name) throws IOException {
    Matrix input = input(name);
    for (RowBlock block : List.of(input.dense(0, input.rows()), input.sparse(0, input.rows()))) {
      Dataset dataset = withSideFiles(name, Dataset.of(block, input.names(), parameters(name)));
      assertThat(Arrays.mismatch(Matrix.bytesOf(dataset), bytes(name, "dataset.bin")))
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void readingGivesLightGbmsBinsAndWritesBackTheSameBytes(String name) throws IOException {
    Dataset dataset = DatasetFile.read(file(name, "dataset.bin"));
    assertThat(Arrays.mismatch(Matrix.bytesOf(dataset), bytes(name, "dataset.bin"))).isEqualTo(-1);
    assertThat(cellsThatDiffer(dataset, name)).isZero();
    JsonNode groups = JSON.readTree(bytes(name, "expected.json")).get("groups");
    for (int group = 0; group < groups.size(); group++) {
      assertThat(dataset.groups().get(group).binOffsets(group))
          .isEqualTo(JSON.convertValue(groups.get(group).get("bin_offsets"), int[].class));
    }
  }

  @ParameterizedTest
  @MethodSource("identical")
  void shardsOnAnExistingSchemaMergeIntoLightGbmsFile(String name) throws IOException {
    Matrix input = input(name);
    DatasetSchema schema = DatasetFile.readSchema(file(name, "dataset.bin"));
    DatasetBuilder merged = new DatasetBuilder(schema);
    merged.add(Matrix.read(Matrix.bytesOf(input.shard(schema, 0, 101))));
    merged.add(Matrix.read(Matrix.bytesOf(input.shard(schema, 101, input.rows()))));
    byte[] file = Matrix.bytesOf(withSideFiles(name, merged.build()));
    assertThat(Arrays.mismatch(file, bytes(name, "dataset.bin"))).isEqualTo(-1);
  }

  @Test
  void keepsTheThreeCellsThatLightGbmLoses() throws IOException {
    Matrix input = input(COLLIDING);
    Dataset ours = Matrix.read(Matrix.bytesOf(input.fit(parameters(COLLIDING))));
    DatasetSchema theirs = DatasetFile.readSchema(file(COLLIDING, "dataset.bin"));
    assertThat(input.isStoredIn(ours)).isTrue();
    assertThat(cellsThatDiffer(ours, COLLIDING)).isEqualTo(3);
    assertThat(ours.schema().innerOrder()).isEqualTo(theirs.innerOrder());
    assertThat(ours.groups()).hasSizeGreaterThan(theirs.groups().size());
  }

  @Test
  void theInexactParserMovesBoundsButNoRow() throws IOException {
    assertThat(cellsThatDiffer(input(INEXACT).fit(parameters(INEXACT)), INEXACT)).isZero();
  }

  private static void assertMapper(BinMapper mapper, JsonNode expected) {
    assertThat(mapper.binCount()).isEqualTo(expected.get("num_bin").asInt());
    assertThat(mapper.missingType().name().toLowerCase(Locale.ROOT))
        .isEqualTo(expected.get("missing_type").asText());
    assertThat(mapper.defaultBin()).isEqualTo(expected.get("default_bin").asInt());
    assertThat(mapper.mostFrequentBin()).isEqualTo(expected.get("most_freq_bin").asInt());
    assertThat(mapper.sparseRate()).isEqualTo(number(expected.get("sparse_rate")));
    assertThat(mapper.statistics().min()).isEqualTo(number(expected.get("min_value")));
    assertThat(mapper.statistics().max()).isEqualTo(number(expected.get("max_value")));
    JsonNode values = expected.get(mapper.isCategorical() ? "categories" : "upper_bounds");
    for (int bin = 0; bin < mapper.binCount(); bin++) {
      double stored = Double.isNaN(mapper.value(bin)) ? 2.0 : mapper.value(bin);
      assertThat(stored).isEqualTo(number(values.get(bin)));
    }
  }

  private static double number(JsonNode node) {
    return Double.parseDouble(node.asText());
  }

  private static long cellsThatDiffer(Dataset dataset, String name) throws IOException {
    List<String[]> dump = lines(name, "bins.tsv").map(line -> line.split("\t", -1)).toList();
    assertThat(dump).hasSize(dataset.rows());
    long differing = 0;
    for (int column = 0; column < dataset.schema().names().size(); column++) {
      BinIterator bins = dataset.iterator(column);
      for (int row = 0; row < dump.size(); row++) {
        String cell = dump.get(row)[column];
        differing += bins.get(row) == (cell.equals("NA") ? 0 : Integer.parseInt(cell)) ? 0 : 1;
      }
    }
    return differing;
  }

  private static Dataset withSideFiles(String name, Dataset dataset) throws IOException {
    if (Files.exists(file(name, "weights.txt"))) {
      double[] given = lines(name, "weights.txt").mapToDouble(Double::parseDouble).toArray();
      float[] weights = new float[given.length];
      IntStream.range(0, given.length).forEach(row -> weights[row] = (float) given[row]);
      return dataset.withWeights(weights);
    }
    return Files.exists(file(name, "queries.txt"))
        ? dataset.withQuerySizes(lines(name, "queries.txt").mapToInt(Integer::parseInt).toArray())
        : dataset;
  }

  private static BinParameters parameters(String name) throws IOException {
    Map<String, Object> values =
        JSON.readValue(bytes(name, "params.json"), new TypeReference<>() {});
    values.computeIfPresent("forcedbins_filename", (key, value) -> file(name, value.toString()));
    return BinParameters.of(values);
  }

  private static Matrix input(String name) throws IOException {
    String text = Files.exists(file(name, "input.tsv")) ? "input.tsv" : "input.libsvm";
    List<String[]> rows = lines(name, text).map(line -> line.split("\\s+", -1)).toList();
    int columns = JSON.readTree(bytes(name, "expected.json")).get("features").size();
    Matrix matrix = new Matrix(new double[rows.size()], new double[columns][rows.size()]);
    for (int row = 0; row < rows.size(); row++) {
      String[] fields = rows.get(row);
      matrix.labels()[row] = Double.parseDouble(fields[0]);
      for (int field = 1; field < fields.length; field++) {
        int colon = fields[field].indexOf(':');
        int column = colon < 0 ? field - 1 : Integer.parseInt(fields[field].substring(0, colon));
        matrix.columns()[column][row] = Double.parseDouble(fields[field].substring(colon + 1));
      }
    }
    return matrix;
  }

  private static Stream<String> lines(String name, String file) throws IOException {
    return new String(bytes(name, file), UTF_8).lines().map(String::strip);
  }

  private static byte[] bytes(String name, String file) throws IOException {
    try (InputStream in = LocalFiles.open(file(name, file))) {
      return in.readAllBytes();
    }
  }

  private static Path file(String name, String file) {
    Path plain = Outside.data("binning/" + name).resolve(file);
    return Files.exists(plain) ? plain : plain.resolveSibling(file + ".gz");
  }
}
