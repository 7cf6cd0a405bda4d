package io.gristmill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import io.gristmill.bench.Bench.Contender;
import io.gristmill.binning.BinIterator;
import io.gristmill.binning.BinParameters;
import io.gristmill.binning.Dataset;
import io.gristmill.binning.DatasetBuilder;
import io.gristmill.binning.DatasetFile;
import io.gristmill.binning.DatasetSchema;
import io.gristmill.binning.PeerFolder;
import io.gristmill.binning.RowBlock;
import io.gristmill.binning.ValueSample;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Values in memory to stored bins, given the mappers, on one thread beside LightGBM. */
final class DatasetSuite implements Suite {
  private static final String WORK = "Values to stored bins, ";
  private static final int CHECKED_CELLS = 20_000_000;

  private record Input(RowBlock rows, int columns, long values, BinParameters parameters) {}

  @Override
  public void run(Bench bench) throws Exception {
    if (bench.wants(WORK + "Criteo-shaped")) {
      int columns = Shapes.CRITEO_COLUMNS.size() - 1;
      List<Integer> codes = IntStream.range(Shapes.CRITEO_NUMBERS.size(), columns).boxed().toList();
      BinParameters parameters = BinParameters.DEFAULTS.with("categorical_feature", codes);
      compare(bench, "Criteo-shaped", dense(bench, Shapes::criteoCodes, columns, parameters));
    }
    if (bench.wants(WORK + "sparse")) {
      compare(bench, "sparse", sparse(bench.scaled(150_000)));
    }
    if (bench.wants(WORK + "HIGGS-shaped")) {
      Input input = dense(bench, Shapes::higgs, Shapes.HIGGS_FEATURES, BinParameters.DEFAULTS);
      compare(bench, "HIGGS-shaped", input);
    }
  }

  private static void compare(Bench bench, String shape, Input input) throws Exception {
    PeerFolder folder =
        PeerFolder.write(bench.scratch().resolve(shape), input.rows(), input.parameters());
    Dataset ours =
        Dataset.of(input.rows(), ValueSample.defaultNames(input.columns()), input.parameters());
    DatasetFile.write(ours, folder.ours());
    bench.compare(
        WORK + shape,
        (double) input.values(),
        "values",
        Bench.timed("Gristmill", () -> bin(ours.schema(), input.rows())),
        new Contender(
            "LightGBM", () -> Double.valueOf(PeerFolder.run("apply", List.of(folder)).strip())));
    assertSameBins(bin(ours.schema(), input.rows()), DatasetFile.read(folder.theirs()));
  }

  private static Dataset bin(DatasetSchema schema, RowBlock rows) {
    DatasetBuilder builder = new DatasetBuilder(schema);
    builder.add(rows);
    return builder.build();
  }

  private static void assertSameBins(Dataset ours, Dataset theirs) {
    int columns = ours.schema().names().size();
    int step = (int) Math.max(1, (long) columns * ours.rows() / CHECKED_CELLS);
    for (int column = 0; column < columns; column += step) {
      BinIterator our = ours.iterator(column);
      BinIterator their = theirs.iterator(column);
      assertThat(IntStream.range(0, ours.rows()).filter(row -> our.get(row) != their.get(row)))
          .as("rows that differ in column %d", column)
          .isEmpty();
    }
  }

  private static Input dense(
      Bench bench, Shapes.Shape shape, int columns, BinParameters parameters) {
    int rows = bench.scaled(500_000);
    double[][] cells = new double[columns + 1][rows];
    Iterator<String> lines = Shapes.lines(rows, shape).iterator();
    for (int row = 0; row < rows; row++) {
      String[] fields = lines.next().split("\t", -1);
      for (int field = 0; field < fields.length; field++) {
        cells[field][row] =
            fields[field].isEmpty() ? Double.NaN : Double.parseDouble(fields[field]);
      }
    }
    RowBlock block = new RowBlock(rows).labels(cells[0]);
    IntStream.range(0, columns).forEach(column -> block.numbers(column, cells[column + 1]));
    return new Input(block, columns, (long) rows * columns, parameters);
  }

  private static Input sparse(int rows) {
    double[] labels = new double[rows];
    int[] offsets = new int[rows + 1];
    IntArrayList indices = new IntArrayList();
    DoubleArrayList values = new DoubleArrayList();
    Iterator<String> lines = Shapes.lines(rows, Shapes::libsvm).iterator();
    for (int row = 0; row < rows; offsets[++row] = indices.size()) {
      String[] words = lines.next().replace(':', ' ').split(" ", -1);
      labels[row] = Double.parseDouble(words[0]);
      for (int word = 1; word < words.length; word += 2) {
        indices.add(Integer.parseInt(words[word]));
        values.add(Double.parseDouble(words[word + 1]));
      }
    }
    RowBlock block =
        new RowBlock(rows).labels(labels).sparse(0, offsets, indices.buffer, values.buffer);
    return new Input(block, Shapes.SPARSE_FEATURES, indices.size(), BinParameters.DEFAULTS);
  }
}
