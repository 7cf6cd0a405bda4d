package io.gristmill.sample;

import java.util.Arrays;

/** A list of ids a row. Row r is {@code values[offsets[r], offsets[r + 1])}. */
public final class IdsColumn extends ListColumn {
  private long[] values = new long[0];

  IdsColumn() {}

  /** Appends to a row that {@link #setMissing} has begun. */
  public void add(int row, long id) {
    int end = offsets[row + 1];
    reserve(end + 1);
    values[end] = id;
    offsets[row + 1] = end + 1;
  }

  public long[] values() {
    return values;
  }

  @Override
  void copy(int row, Column from, int fromRow) {
    IdsColumn source = (IdsColumn) from;
    int start = source.offsets[fromRow];
    int count = source.offsets[fromRow + 1] - start;
    offsets[row + 1] = offsets[row] + count;
    reserve(offsets[row + 1]);
    System.arraycopy(source.values, start, values, offsets[row], count);
  }

  private void reserve(int entries) {
    if (entries > values.length) {
      values = Arrays.copyOf(values, grown(entries));
    }
  }
}
