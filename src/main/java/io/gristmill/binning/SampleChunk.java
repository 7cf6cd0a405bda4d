package io.gristmill.binning;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of some rows of a block, which lie at consecutive positions of the sample. */
final class SampleChunk {
  final int position;
  final int size;
  final int columns;
  final List<RowBlock.Sparse> sparse = new ArrayList<>();
  private final double[] @Nullable [] dense;

  SampleChunk(int position, RowBlock block, int[] rows) {
    this.position = position;
    size = rows.length;
    int width = 0;
    for (RowBlock.Dense part : block.dense) {
      width = Math.max(width, part.column() + 1);
    }
    dense = new double[width][];
    for (RowBlock.Dense part : block.dense) {
      double[] values = part.values();
      if (values == null) {
        throw new IllegalArgumentException("a sample takes values, not bins");
      }
      dense[part.column()] = gather(values, rows);
    }
    for (RowBlock.Sparse part : block.sparse) {
      RowBlock.Sparse copy = gather(part, rows);
      sparse.add(copy);
      width = Math.max(width, columnsOf(copy));
    }
    columns = width;
  }

  /** The values of a column, if it came dense. */
  double @Nullable [] dense(int column) {
    return column < dense.length ? dense[column] : null;
  }

  private static double[] gather(double[] values, int[] rows) {
    double[] gathered = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  private static RowBlock.Sparse gather(RowBlock.Sparse part, int[] rows) {
    int[] offsets = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      offsets[i + 1] = offsets[i] + part.offsets()[rows[i] + 1] - part.offsets()[rows[i]];
    }
    int[] indices = new int[offsets[rows.length]];
    double[] values = new double[indices.length];
    for (int i = 0; i < rows.length; i++) {
      int start = part.offsets()[rows[i]];
      System.arraycopy(part.indices(), start, indices, offsets[i], offsets[i + 1] - offsets[i]);
      System.arraycopy(part.values(), start, values, offsets[i], offsets[i + 1] - offsets[i]);
    }
    return new RowBlock.Sparse(part.firstColumn(), offsets, indices, values);
  }

  private static int columnsOf(RowBlock.Sparse part) {
    int last = -1;
    for (int end : part.offsets()) {
      last = end > 0 ? Math.max(last, part.indices()[end - 1]) : last;
    }
    return last < 0 ? 0 : part.firstColumn() + last + 1;
  }
}
