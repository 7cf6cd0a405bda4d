package io.gristmill.binning;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Raw rows for a test, held by column, with their labels. */
record Matrix(double[] labels, double[][] columns) {

  int rows() {
    return labels.length;
  }

  List<String> names() {
    return ValueSample.defaultNames(columns.length);
  }

  RowBlock dense(int from, int to) {
    RowBlock block = new RowBlock(from, to).labels(labels);
    for (int column = 0; column < columns.length; column++) {
      block.numbers(column, columns[column]);
    }
    return block;
  }

  RowBlock sparse(int from, int to) {
    int[] offsets = new int[to + 1];
    int[] indices = new int[(to - from) * columns.length];
    double[] values = new double[indices.length];
    for (int row = from, size = 0; row < to; offsets[++row] = size) {
      for (int column = 0; column < columns.length; column++) {
        if (Double.doubleToRawLongBits(columns[column][row]) != 0) {
          indices[size] = column;
          values[size++] = columns[column][row];
        }
      }
    }
    return new RowBlock(from, to).labels(labels).sparse(0, offsets, indices, values);
  }

  Dataset fit(BinParameters parameters) {
    return Dataset.of(dense(0, rows()), names(), parameters);
  }

  /** The schema as it is fitted, before any bundle is split. */
  DatasetSchema schema(BinParameters parameters) {
    ValueSample sample = new ValueSample(RowSample.of(rows(), parameters));
    sample.pickFrom(0, dense(0, rows()));
    return DatasetSchema.fit(sample, names(), rows(), parameters);
  }

  Dataset shard(DatasetSchema schema, int from, int to) {
    DatasetBuilder builder = new DatasetBuilder(schema);
    builder.add(dense(from, to));
    return builder.build();
  }

  /** Whether every stored cell is the bin of its value. */
  boolean isStoredIn(Dataset dataset) {
    return dataset.rows() == rows()
        && IntStream.range(0, columns.length).allMatch(column -> isStoredIn(dataset, column));
  }

  private boolean isStoredIn(Dataset dataset, int column) {
    BinMapper mapper = dataset.schema().mappers().get(column);
    BinIterator bins = dataset.iterator(column);
    return IntStream.range(0, rows()).allMatch(r -> bins.get(r) == mapper.bin(columns[column][r]));
  }

  static byte[] bytesOf(Dataset dataset) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    dataset.writeTo(out);
    return out.toByteArray();
  }

  static Dataset read(byte[] bytes) throws IOException {
    return DatasetFile.read("test.bin", new ByteArrayInputStream(bytes));
  }
}
