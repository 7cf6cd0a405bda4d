package io.gristmill.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.bench.Bench.Contender;
import io.gristmill.bench.Shapes.Shape;
import io.gristmill.format.Block;
import io.gristmill.format.Format;
import io.gristmill.format.Layout;
import io.gristmill.format.SampleFile;
import io.gristmill.format.SampleReader;
import io.gristmill.sample.Field;
import io.gristmill.sample.Kind;
import io.gristmill.sample.NumberColumn;
import io.gristmill.sample.Role;
import io.gristmill.sample.Rows;
import io.gristmill.sample.Schema;
import io.gristmill.sample.SparseColumn;
import io.gristmill.testing.Outside;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Parses files of simulated samples on one thread, by CPU time. Both sides must find the same rows
 * and the same sum of numbers. Ours reuses its columns, while XGBoost keeps the whole matrix.
 */
final class FormatSuite implements Suite {
  private static final int USUAL_BYTES = 40_000_000;
  private static final Field LABEL = Field.of("label", Role.LABEL, Kind.NUMBER);
  private static final Field SPARSE = Field.feature("features", Kind.SPARSE, 0);

  private record Answer(long rows, double sum) {}

  /** Another parser, and how to time it on a file that must give an answer. */
  private interface Peer {
    Contender on(Path file, Answer expected);
  }

  private record Case(String name, Shape shape, Layout layout, List<Field> fields, Peer... peers) {}

  @Override
  public void run(Bench bench) throws Exception {
    for (List<Case> cases : List.of(libsvm(), tables(), json(), others())) {
      for (Case each : cases) {
        if (bench.wants("Parse " + each.name())) {
          run(bench, each);
        }
      }
    }
  }

  private static List<Case> libsvm() {
    return List.of(
        libsvm("100 decimals a row", Shapes::libsvm),
        libsvm("100 counts a row", random -> Shapes.libsvm(random, 100, 10_000, 0)),
        libsvm("12 places", random -> Shapes.libsvm(random, 100, 1_000_000, 12)),
        libsvm("one pair a row", random -> Shapes.libsvm(random, 1, 100, 3)),
        libsvm("50,000 pairs a row", random -> Shapes.libsvm(random, 50_000, 1_000_000, 3)),
        libsvm("unsorted", FormatSuite::unsorted));
  }

  private static Case libsvm(String name, Shape shape) {
    Layout layout = Layout.of(Format.LIBSVM);
    return new Case("LibSVM, " + name, shape, layout, List.of(LABEL, SPARSE), FormatSuite::xgboost);
  }

  private static List<Case> tables() {
    Layout criteo = Layout.of(Format.TSV).withColumns(Shapes.CRITEO_COLUMNS);
    return List.of(
        new Case("TSV, Criteo-shaped", Shapes::criteo, criteo, criteoFields(), split(14)),
        new Case(
            "CSV, Criteo-shaped, all quoted",
            random -> '"' + Shapes.criteo(random).replace("\t", "\",\"") + '"',
            Layout.of(Format.CSV).withColumns(Shapes.CRITEO_COLUMNS),
            criteoFields()),
        numbers("HIGGS-shaped", Shapes.HIGGS_FEATURES + 1, Shapes::higgs),
        numbers("17 digits", 20, random -> join("\t", 20, random, r -> "" + r.nextGaussian())),
        numbers("100,000 columns", 100_000, random -> join("\t", 100_000, random, digits(1000))));
  }

  private static Case numbers(String name, int width, Shape shape) {
    List<String> columns = IntStream.range(0, width).mapToObj(column -> "x" + column).toList();
    List<Field> fields = columns.stream().map(x -> Field.feature(x, Kind.NUMBER, 0)).toList();
    Layout layout = Layout.of(Format.TSV).withColumns(columns);
    return new Case("TSV, " + name, shape, layout, fields, split(width));
  }

  private static List<Case> json() {
    Layout layout = Layout.of(Format.JSON);
    List<Field> purchase =
        List.of(
            Field.of("clicked", Role.LABEL, Kind.NUMBER),
            Field.feature("price", Kind.NUMBER, 0),
            Field.feature("brand", Kind.CATEGORY, 0),
            Field.feature("item", Kind.IDS, 0),
            Field.feature("history", Kind.IDS, 0));
    Shape sparse =
        random ->
            "{\"features\":{\""
                + Shapes.libsvm(random).substring(2).replace(":", "\":").replace(" ", ",\"")
                + "}}";
    Shape history = random -> Shapes.purchase(random, 1_000_000, 50);
    return List.of(
        new Case("JSON, Criteo-shaped", Shapes::criteoJson, layout, criteoFields(), jackson("")),
        new Case("JSON, 50 ids", history, layout, purchase, jackson("item")),
        new Case("JSON, sparse", sparse, layout, List.of(SPARSE), jackson("")));
  }

  private static List<Case> others() {
    Shape word = random -> Long.toString(random.nextLong(1L << (15 + random.nextInt(30))), 36);
    return List.of(
        new Case(
            "slots, 50 ids",
            random -> join(" ", 50, random, r -> "history:" + r.nextInt(1_000_000)) + " label:1",
            Layout.of(Format.SLOT),
            List.of(LABEL, Field.feature("history", Kind.IDS, 0))),
        new Case(
            "text, 20 words to hashed trigrams",
            random -> join(" ", 20, random, word),
            Layout.of(Format.TSV).withColumns(List.of("title")),
            List.of(Field.feature("title", Kind.TEXT, 50_000))));
  }

  private static void run(Bench bench, Case work) throws Exception {
    int lineBytes = work.shape().apply(new SplittableRandom(0)).length() + 1;
    int lines = Math.max(2, bench.scaled(USUAL_BYTES) / lineBytes);
    Path file = Shapes.write(bench.scratch().resolve("samples"), lines, work.shape());
    double[] sum = {0};
    assertThat(parse(file, work, rows -> sum[0] += sum(rows))).isEqualTo(lines);
    Answer answer = new Answer(lines, sum[0]);
    List<Contender> sides = new ArrayList<>();
    sides.add(byCpuTime("Gristmill", () -> parse(file, work, rows -> {})));
    Arrays.stream(work.peers()).forEach(peer -> sides.add(peer.on(file, answer)));
    double megabytes = Files.size(file) / 1e6;
    bench.compare("Parse " + work.name(), megabytes, "MB", sides.toArray(Contender[]::new));
  }

  private static long parse(Path path, Case work, Consumer<Rows> use) throws IOException {
    Schema schema = new Schema(work.fields());
    Rows rows = new Rows(schema);
    long count = 0;
    try (SampleFile file = SampleFile.open("samples", Files.newInputStream(path), work.layout())) {
      SampleReader reader = file.reader(schema);
      for (Block block = file.next(); block != null; block = file.next(block)) {
        rows.clear();
        block.readInto(reader, rows);
        use.accept(rows);
        count += rows.size();
      }
    }
    return count;
  }

  private static double sum(Rows rows) {
    double sum = 0;
    for (int column = 0; column < rows.schema().fields().size(); column++) {
      if (rows.column(column) instanceof NumberColumn numbers) {
        sum += Arrays.stream(numbers.values(), 0, rows.size()).filter(Double::isFinite).sum();
      } else if (rows.column(column) instanceof SparseColumn sparse) {
        sum += Arrays.stream(sparse.values(), 0, sparse.offsets()[rows.size()]).sum();
      }
    }
    return sum;
  }

  private static Contender xgboost(Path file, Answer expected) {
    return new Contender(
        "XGBoost",
        () -> {
          String[] words =
              Outside.run("python", "src/test/python/xgboost_parse.py", file).split(" ", -1);
          check(new Answer(Long.parseLong(words[1]), Double.parseDouble(words[2])), expected);
          return Double.parseDouble(words[0]);
        });
  }

  /** The plain way to read a table whose first cells are numbers. */
  private static Peer split(int numbers) {
    return (file, expected) ->
        byCpuTime(
            "String.split",
            () -> {
              long rows = 0;
              double sum = 0;
              try (BufferedReader in = Files.newBufferedReader(file)) {
                for (String line = in.readLine(); line != null; line = in.readLine(), rows++) {
                  String[] cells = line.split("\t", -1);
                  for (int cell = 0; cell < numbers; cell++) {
                    sum += cells[cell].isEmpty() ? 0 : Double.parseDouble(cells[cell]);
                  }
                }
              }
              check(new Answer(rows, sum), expected);
            });
  }

  /** Sums the numbers of each record and of its sparse feature, apart from one that is an id. */
  private static Peer jackson(String id) {
    ObjectMapper mapper = new ObjectMapper();
    return (file, expected) ->
        byCpuTime(
            "Jackson databind",
            () -> {
              long rows = 0;
              double sum = 0;
              try (MappingIterator<JsonNode> in =
                  mapper.readerFor(JsonNode.class).readValues(file.toFile())) {
                for (; in.hasNext(); rows++) {
                  JsonNode record = in.next();
                  for (JsonNode value : record.has("features") ? record.get("features") : record) {
                    sum += value.doubleValue();
                  }
                  sum -= record.path(id).doubleValue();
                }
              }
              check(new Answer(rows, sum), expected);
            });
  }

  private static void check(Answer theirs, Answer ours) {
    assertThat(theirs.rows()).isEqualTo(ours.rows());
    assertThat(theirs.sum()).isCloseTo(ours.sum(), withinPercentage(1e-3));
  }

  private static Contender byCpuTime(String name, Bench.Work work) {
    return new Contender(
        name,
        () -> {
          long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
          work.run();
          return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
        });
  }

  private static List<Field> criteoFields() {
    List<Field> fields = new ArrayList<>(List.of(LABEL));
    Shapes.CRITEO_NUMBERS.forEach(name -> fields.add(Field.feature(name, Kind.NUMBER, 0)));
    Shapes.CRITEO_CATEGORIES.forEach(name -> fields.add(Field.feature(name, Kind.CATEGORY, 0)));
    return fields;
  }

  private static String unsorted(SplittableRandom random) {
    List<String> words = Arrays.asList(Shapes.libsvm(random).split(" "));
    Collections.shuffle(words.subList(1, words.size()), new Random(random.nextLong()));
    return String.join(" ", words);
  }

  private static Shape digits(int bound) {
    return random -> Integer.toString(random.nextInt(bound));
  }

  private static String join(String separator, int count, SplittableRandom random, Shape part) {
    return IntStream.range(0, count)
        .mapToObj(i -> part.apply(random))
        .collect(Collectors.joining(separator));
  }
}
