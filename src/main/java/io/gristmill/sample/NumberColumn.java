package io.gristmill.sample;

import java.util.Arrays;

/** One number a row; NaN where it is missing. */
public final class NumberColumn extends Column {
  private double[] values = new double[0];

  NumberColumn() {}

  public void set(int row, double value) {
    values[row] = value;
  }

  public double[] values() {
    return values;
  }

  @Override
  public void setMissing(int row) {
    values[row] = Double.NaN;
  }

  @Override
  void resize(int rows) {
    values = Arrays.copyOf(values, rows);
  }

  @Override
  void copy(int first, Column from, int[] fromRows, int count) {
    double[] source = ((NumberColumn) from).values;
    for (int i = 0; i < count; i++) {
      values[first + i] = source[fromRows[i]];
    }
  }
}
