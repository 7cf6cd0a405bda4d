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
  void copy(int row, Column from, int fromRow) {
    SparseColumn source = (SparseColumn) from;
    int start = source.offsets[fromRow];
    int count = source.offsets[fromRow + 1] - start;
    offsets[row + 1] = offsets[row] + count;
    reserve(offsets[row + 1]);
    System.arraycopy(source.indices, start, indices, offsets[row], count);
    System.arraycopy(source.values, start, values, offsets[row], count);
  }
}
