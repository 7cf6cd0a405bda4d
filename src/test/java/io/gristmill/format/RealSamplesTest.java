package io.gristmill.format;

import static io.gristmill.format.Reading.FEATURES;
import static io.gristmill.format.Reading.GROUP;
import static io.gristmill.format.Reading.LABEL;
import static io.gristmill.format.Reading.feature;
import static io.gristmill.format.Reading.schema;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.bench.Shapes;
import io.gristmill.sample.Field;
import io.gristmill.sample.Kind;
import io.gristmill.sample.Role;
import io.gristmill.sample.Rows;
import io.gristmill.sample.Schema;
import io.gristmill.sample.SparseColumn;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Extra
class RealSamplesTest {
  private static Path sample(String name) {
    return Outside.data("samples/" + name);
  }

  private static Rows read(String name, Layout layout, Schema schema) throws IOException {
    return Reading.readAll(SampleFile.open(name, LocalFiles.open(sample(name)), layout), schema);
  }

  private static Rows libsvm(String name) throws IOException {
    SampleFile file = SampleFile.open(name, LocalFiles.open(sample("libsvm/" + name)));
    return Reading.readAll(file, schema(LABEL, GROUP, FEATURES));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "agaricus.txt.test.gz",
        "agaricus.txt.train.gz",
        "heart_scale",
        "news20_unsorted.vec.gz",
        "svmlight_classification.txt",
        "svmlight_invalid_order.txt",
        "tf_ranking_test.txt"
      })
  void libsvmGivesScikitLearnsFigures(String name) throws IOException {
    JsonNode all = new ObjectMapper().readTree(sample("libsvm/expected.json").toFile());
    JsonNode file = all.get("files").get(name);
    JsonNode expected = file.has("error") ? file.get("afterSortingAndSummingDuplicates") : file;
    Rows rows = libsvm(name);
    SparseColumn pairs = rows.sparse(2);
    int entries = pairs.offsets()[rows.size()];
    assertThat(rows.size()).isEqualTo(expected.get("rows").asInt());
    assertThat(entries).isEqualTo(expected.get("storedEntries").asInt());
    assertThat(Arrays.stream(pairs.indices(), 0, entries).asLongStream().sum())
        .isEqualTo(expected.get("indexSum").asLong());
    assertThat(Arrays.stream(pairs.values(), 0, entries).sum())
        .isCloseTo(expected.get("valueSum").asDouble(), withinPercentage(1e-10));
    assertThat(Arrays.stream(rows.numbers(0).values(), 0, rows.size()).sum())
        .isEqualTo(expected.get("labelSum").asDouble());
    assertThat(Arrays.stream(rows.id(1).values(), 0, rows.size()).distinct().count())
        .isEqualTo(expected.path("distinctQids").asInt(1));
  }

  @Test
  void libsvmWithWordsOrSeveralLabelsIsRefused() {
    assertThatThrownBy(() -> libsvm("svmlight_invalid.txt")).hasMessageContaining(":1: label");
    assertThatThrownBy(() -> libsvm("svmlight_multilabel.txt")).hasMessageContaining(":2: \"1,0\"");
  }

  @ParameterizedTest
  @CsvSource({"slot/bst_train.txt, 0", "slot/slot_dnn_demo_10.txt, 1"})
  void slotsHoldEveryPairOfTheFile(String name, int slotSide) throws IOException {
    List<List<String[]>> lines =
        Files.readAllLines(sample(name)).stream()
            .map(line -> Arrays.stream(line.strip().split(" ")).map(p -> p.split(":")).toList())
            .toList();
    List<String> slots =
        lines.stream().flatMap(List::stream).map(pair -> pair[slotSide]).distinct().toList();
    Schema schema = new Schema(slots.stream().map(slot -> feature(slot, Kind.IDS)).toList());
    List<String> expected = new ArrayList<>();
    for (List<String[]> line : lines) {
      expected.add(
          slots.stream()
              .map(slot -> line.stream().filter(pair -> pair[slotSide].equals(slot)))
              .map(pairs -> pairs.map(pair -> Long.parseUnsignedLong(pair[1 - slotSide])).toList())
              .map(Object::toString)
              .collect(Collectors.joining("|")));
    }
    assertThat(Reading.show(read(name, Layout.of(Format.SLOT), schema))).isEqualTo(expected);
  }

  @Test
  void criteoRowsKeepEveryCell() throws IOException {
    List<Field> fields = new ArrayList<>(List.of(LABEL));
    Shapes.CRITEO_NUMBERS.forEach(name -> fields.add(feature(name, Kind.NUMBER)));
    Shapes.CRITEO_CATEGORIES.forEach(name -> fields.add(feature(name, Kind.CATEGORY)));
    String name = "criteo/terabyte_3_rows.tsv";
    Layout layout = Layout.of(Format.TSV).withColumns(Shapes.CRITEO_COLUMNS);
    assertThat(Reading.show(read(name, layout, new Schema(fields))))
        .map(row -> row.replace("NaN", "").replace('|', '\t'))
        .isEqualTo(Files.readAllLines(sample(name)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"query", "doc"})
  void asciiTextGivesTheRowsThatCntkRead(String side) throws IOException {
    List<String> vocabulary;
    try (InputStream in = LocalFiles.open(sample("dssm/trigrams.txt"))) {
      vocabulary = Vocabulary.read("trigrams.txt", in);
    }
    Schema schema = schema(new Field(side, Role.FEATURE, Kind.TEXT, 0, vocabulary));
    Layout layout = Layout.of(Format.TSV).withColumns(List.of("query", "doc"));
    List<String> rows = Reading.show(read("dssm/pairs.tsv", layout, schema));
    List<String> lines = Files.readAllLines(sample("dssm/pairs.tsv"));
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(sample("dssm/" + side + ".f32.bin")));
    assertThat(rows).hasSize(1190);
    for (int row = 0; row < rows.size(); row++) {
      if (lines.get(row).chars().allMatch(c -> c < 0x80)) {
        assertThat(rows.get(row)).isEqualTo(dssmRow(file.order(LITTLE_ENDIAN), row));
      }
    }
  }

  /** After a head of 20 bytes come the rows' offsets; a row is a count, values, then indices. */
  private static String dssmRow(ByteBuffer file, int row) {
    int at = (int) (20 + 8 * file.getLong(0) + file.getLong(20 + 8 * row)) + 4;
    int count = file.getInt(at - 4);
    return IntStream.range(0, count)
        .mapToObj(i -> file.getInt(at + 4 * (count + i)) + ":" + (int) file.getFloat(at + 4 * i))
        .collect(Collectors.joining(" "));
  }
}
