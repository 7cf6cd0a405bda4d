package io.gristmill.binning;

import org.jspecify.annotations.Nullable;

/** The dense columns of some rows at consecutive positions of the sample. There may be none. */
final class DenseChunk {
  final int position;
  final int size;
  private final double[] @Nullable [] columns;

  /** Copies the listed rows. */
  DenseChunk(int position, RowBlock block, int[] rows) {
    this.position = position;
    size = rows.length;
    int width = 0;
    for (RowBlock.Dense part : block.dense) {
      width = Math.max(width, part.column() + 1);
    }
    columns = new double[width][];
    for (RowBlock.Dense part : block.dense) {
      double[] values = part.values();
      if (values == null) {
        throw new IllegalArgumentException("a sample takes values, not bins");
      }
      columns[part.column()] = gather(values, rows);
    }
  }

  /** One more than the greatest column. */
  int columns() {
    return columns.length;
  }

  double @Nullable [] values(int column) {
    return column < columns.length ? columns[column] : null;
  }

  private static double[] gather(double[] values, int[] rows) {
    double[] gathered = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }
}
