package io.gristmill.binning;

import java.util.List;

/**
 * Bins the entries of sparse rows, where each entry belongs to another feature than the last. With
 * thousands of features, most look-ups miss the cache. This lets many of them wait for memory at
 * the same time. It allocates nothing once made, and is for one thread.
 */
public final class EntryBinner {
  private static final int BATCH = 128;

  private final BinMapper[] mappers;
  private final BinMapper[] chosen = new BinMapper[BATCH];
  private final int[] positions = new int[BATCH];
  private final long[] cells = new long[BATCH];

  /** Takes the mapper of each column. */
  public EntryBinner(List<BinMapper> mappers) {
    this(mappers.toArray(new BinMapper[0]));
  }

  EntryBinner(BinMapper[] mappers) {
    this.mappers = mappers;
  }

  /**
   * Writes the bins of the entries {@code [from, to)} to {@code bins}, starting at {@code at}.
   * Index i is the column {@code firstColumn + i}. An entry past the last column gets bin 0.
   */
  public void bin(
      int firstColumn, int[] indices, double[] values, int from, int to, int[] bins, int at) {
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      locate(firstColumn, indices, values, start, count);
      fetch(count);
      finish(values, start, count, bins, at + start - from);
    }
  }

  private void locate(int firstColumn, int[] indices, double[] values, int start, int count) {
    int known = mappers.length - firstColumn;
    for (int i = 0; i < count; i++) {
      int index = indices[start + i];
      chosen[i] = index < known ? mappers[firstColumn + index] : BinMapper.trivial();
      if (chosen[i] instanceof NumericalMapper numerical) {
        positions[i] = numerical.position(values[start + i]);
      }
    }
  }

  private void fetch(int count) {
    for (int i = 0; i < count; i++) {
      if (chosen[i] instanceof NumericalMapper numerical) {
        cells[i] = numerical.cell(positions[i]);
      }
    }
  }

  private void finish(double[] values, int start, int count, int[] bins, int at) {
    for (int i = 0; i < count; i++) {
      bins[at + i] =
          chosen[i] instanceof NumericalMapper numerical
              ? numerical.bin(values[start + i], positions[i], cells[i])
              : chosen[i].bin(values[start + i]);
    }
  }
}
