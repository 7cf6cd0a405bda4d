package io.gristmill.binning;

import java.util.List;

/** A sample turned from rows into columns. */
final class SampleColumns {
  private final List<SampleChunk> chunks;
  private final int size;
  private final int[] slots;
  private final int[] counts;
  private final int[][] positions;
  private final double[][] values;

  SampleColumns(List<SampleChunk> chunks, int size, int columns, int[] slots, int threads) {
    this.chunks = chunks;
    this.size = size;
    this.slots = slots;
    counts = new int[columns];
    positions = new int[columns][];
    values = new double[columns][];
    for (SampleChunk chunk : chunks) {
      chunk.sparse.forEach(this::count);
    }
    Parallel.forEach(
        threads,
        threads,
        () ->
            band ->
                transpose(
                    (int) ((long) columns * band / threads),
                    (int) ((long) columns * (band + 1) / threads)));
  }

  /** Reads columns for one thread. What it returns lasts until its next call. */
  final class Reader {
    private int[] densePositions = new int[0];
    private double[] denseValues = new double[0];

    Entries entries(int column) {
      Entries entries = new Entries(positions[column], values[column], counts[column]);
      for (SampleChunk chunk : chunks) {
        if (chunk.dense(column) != null) {
          entries = withDense(column, entries);
          break;
        }
      }
      return slots.length == 0 ? entries : entries.movedTo(slots);
    }

    /** A column may come dense in one block and sparse in the next. */
    private Entries withDense(int column, Entries sparse) {
      if (densePositions.length < size) {
        densePositions = new int[size];
        denseValues = new double[size];
      }
      int count = 0;
      int next = 0;
      for (SampleChunk chunk : chunks) {
        double[] dense = chunk.dense(column);
        if (dense != null) {
          count = append(dense, chunk.position, count);
        }
        while (next < sparse.size() && sparse.positions()[next] < chunk.position + chunk.size) {
          densePositions[count] = sparse.positions()[next];
          denseValues[count++] = sparse.values()[next++];
        }
      }
      return new Entries(densePositions, denseValues, count);
    }

    private int append(double[] dense, int position, int at) {
      int count = at;
      for (int i = 0; i < dense.length; i++) {
        densePositions[count] = position + i;
        denseValues[count] = dense[i];
        count += Entries.isEntry(dense[i]) ? 1 : 0;
      }
      return count;
    }
  }

  private void count(RowBlock.Sparse part) {
    for (int index : part.indices()) {
      if (index < counts.length - part.firstColumn()) {
        counts[part.firstColumn() + index]++;
      }
    }
  }

  private void transpose(int from, int to) {
    for (int column = from; column < to; column++) {
      positions[column] = new int[counts[column]];
      values[column] = new double[counts[column]];
      counts[column] = 0;
    }
    for (SampleChunk chunk : chunks) {
      for (RowBlock.Sparse part : chunk.sparse) {
        for (int row = 0; row < chunk.size; row++) {
          scatter(part, row, chunk.position + row, from, to);
        }
      }
    }
  }

  private void scatter(RowBlock.Sparse part, int row, int position, int from, int to) {
    for (int entry = part.offsets()[row]; entry < part.offsets()[row + 1]; entry++) {
      int column = part.firstColumn() + part.indices()[entry];
      if (column >= from && column < to && Entries.isEntry(part.values()[entry])) {
        positions[column][counts[column]] = position;
        values[column][counts[column]++] = part.values()[entry];
      }
    }
  }
}
