package io.gristmill.sample;

import java.util.Arrays;

/** One 64-bit id a row. */
public final class IdColumn extends Column {
  private long[] values = new long[0];

  IdColumn() {}

  public void set(int row, long value) {
    values[row] = value;
  }

  public long[] values() {
    return values;
  }

  @Override
  public void setMissing(int row) {
    values[row] = 0;
  }

  @Override
  void resize(int rows) {
    values = Arrays.copyOf(values, rows);
  }

  @Override
  void copy(int first, Column from, int[] fromRows, int count) {
    long[] source = ((IdColumn) from).values;
    for (int i = 0; i < count; i++) {
      values[first + i] = source[fromRows[i]];
    }
  }
}
