package io.gristmill.sample;

import java.util.Arrays;

/**
 * Index and value pairs in CSR form: row r is the entries {@code [offsets[r], offsets[r + 1])}. In
 * a finished row the indices ascend and none repeats.
 */
public final class SparseColumn extends ListColumn {
  private int[] indices = new int[0];
  private double[] values = new double[0];

  SparseColumn() {}

  /** Appends to a row that {@link #setMissing} has begun. */
  public void add(int row, int index, double value) {
    int end = offsets[row + 1];
    reserve(end + 1);
    indices[end] = index;
    values[end] = value;
    offsets[row + 1] = end + 1;
  }

  /** Makes room for this many entries in all, for a writer that fills the arrays itself. */
  public void reserve(int entries) {
    if (entries > indices.length) {
      indices = Arrays.copyOf(indices, grown(entries));
      values = Arrays.copyOf(values, indices.length);
    }
  }

  public int[] indices() {
    return indices;
  }

  public double[] values() {
    return values;
  }

  @Override
  void copy(int first, Column from, int[] fromRows, int count) {
    SparseColumn source = (SparseColumn) from;
    reserve(copyLengths(first, source, fromRows, count));
    for (int i = 0; i < count; i++) {
      int start = offsets[first + i];
      int length = offsets[first + i + 1] - start;
      System.arraycopy(source.indices, source.offsets[fromRows[i]], indices, start, length);
      System.arraycopy(source.values, source.offsets[fromRows[i]], values, start, length);
    }
  }
}
