package io.gristmill.binning;

import io.gristmill.DataException;
import java.util.Arrays;
import java.util.Objects;

/**
 * Finds the first bound at or above a value, nearly always without a branch.
 *
 * <p>The high word of a double ascends with its magnitude. Cut into equal cells between the least
 * and the greatest bound, it makes a logarithmic grid where the bounds span many octaves and a
 * linear one where they span few. Each cell, for each sign, knows the first bin that it touches.
 * Two compares settle the rest, and a binary search the rare cell that holds more bounds.
 */
final class NumericalMapper extends BinMapper {
  static final NumericalMapper TRIVIAL =
      new NumericalMapper(
          new double[] {Double.POSITIVE_INFINITY},
          MissingType.NONE,
          new BinStatistics(0, 0, 0, 1, new int[0]));

  private static final int CELLS_PER_BIN = 8;

  /** Sparse features come by the thousand, and their tables share the cache. */
  private static final int CELLS_PER_SPARSE_BIN = 2;

  private static final int MAX_CELLS = 1 << 16;
  private static final int STEPS = 2;

  /** Padded with infinity, so that the steps need no range check. */
  private final double[] bounds;

  private final char[] firstBins;
  private final int signMask;
  private final int leastWord;
  private final int greatestWord;
  private final int shift;
  private final int negativeCells;
  private final int lastBin;
  private final int nanBin;
  private final int defaultBin;

  NumericalMapper(double[] upperBounds, MissingType missingType, BinStatistics statistics) {
    super(checkedCount(upperBounds, missingType), missingType, statistics);
    bounds = Arrays.copyOf(upperBounds, upperBounds.length + STEPS);
    for (int bin = 0; bin < upperBounds.length; bin++) {
      bounds[bin] += 0.0; // -0.0 becomes 0.0, or its difference from zero would have a sign
    }
    Arrays.fill(bounds, upperBounds.length, bounds.length, Double.POSITIVE_INFINITY);
    lastBin = search(bounds, Double.POSITIVE_INFINITY, 0);
    defaultBin = search(bounds, 0, 0);
    nanBin = missingType == MissingType.NAN ? upperBounds.length : defaultBin;

    int greatest =
        lastBin == 0 ? 0 : Math.max(magnitude(bounds[0]), magnitude(bounds[lastBin - 1]));
    greatestWord = greatest;
    leastWord = leastMagnitude(bounds, lastBin, greatest);
    int perBin = isSparse() ? CELLS_PER_SPARSE_BIN : CELLS_PER_BIN;
    int budget = (int) Math.min(MAX_CELLS, 2L * perBin * upperBounds.length);
    shift = Integer.SIZE - Integer.numberOfLeadingZeros((greatestWord - leastWord) / budget);
    int cells = ((greatestWord - leastWord) >> shift) + 1;
    boolean signed = bounds[0] < 0;
    signMask = signed ? Integer.MAX_VALUE : -1;
    negativeCells = signed ? cells : 0;
    firstBins = new char[cells + negativeCells];
    fillCells(cells);
  }

  @Override
  public int bin(double value) {
    long bits = Double.doubleToRawLongBits(value);
    int word = (int) (bits >> 32);
    int cell = (Math.min(Math.max(word & signMask, leastWord), greatestWord) - leastWord) >> shift;
    int bin = firstBins[cell + (negativeCells & (word >> 31))];
    // The sign of a difference is a compare that the compiler cannot turn into a branch.
    bin += (int) (Double.doubleToRawLongBits(bounds[bin] - value) >>> 63);
    bin += (int) (Double.doubleToRawLongBits(bounds[bin] - value) >>> 63);
    if (value > bounds[bin]) {
      return search(bounds, value, bin);
    }
    int nanMask = (int) ((0x7FF0_0000_0000_0000L - (bits & Long.MAX_VALUE)) >> 63);
    return (Math.min(bin, lastBin) & ~nanMask) | (nanBin & nanMask);
  }

  @Override
  public void bin(double[] values, int from, int to, int[] bins, int at) {
    for (int i = from; i < to; i++) {
      bins[at + i - from] = bin(values[i]);
    }
  }

  @Override
  public double value(int bin) {
    return Objects.checkIndex(bin, binCount()) < bounds.length - STEPS ? bounds[bin] : Double.NaN;
  }

  @Override
  public int defaultBin() {
    return defaultBin;
  }

  @Override
  public double[] upperBounds() {
    return Arrays.copyOf(bounds, bounds.length - STEPS);
  }

  private static int search(double[] bounds, double value, int from) {
    return search(bounds, value, from, bounds.length - 1);
  }

  /** The first index from {@code from} to {@code last} whose bound is not below the value. */
  static int search(double[] bounds, double value, int from, int last) {
    int low = from;
    int high = last;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (value > bounds[middle]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Walks the cells from the most negative to the most positive, and the bins with them. */
  private void fillCells(int cells) {
    int bin = 0;
    for (int cell = negativeCells - 2; cell >= 0; cell--) {
      bin = advance(bin, -edge(cell + 1));
      firstBins[cells + cell] = (char) Math.min(bin, Character.MAX_VALUE);
    }
    for (int cell = negativeCells > 0 ? 0 : 1; cell < cells; cell++) {
      bin = advance(bin, cell == 0 ? 0 : edge(cell));
      firstBins[cell] = (char) Math.min(bin, Character.MAX_VALUE);
    }
  }

  private double edge(int cell) {
    return Double.longBitsToDouble((long) (leastWord + (cell << shift)) << 32);
  }

  private int advance(int from, double value) {
    int bin = from;
    while (value > bounds[bin]) {
      bin++;
    }
    return bin;
  }

  /** Leaves out the two bounds around zero, which would stretch the grid over a hundred octaves. */
  private static int leastMagnitude(double[] bounds, int count, int greatest) {
    int below = search(bounds, -ZERO, 0) - 1;
    int above = search(bounds, Math.nextUp(ZERO), 0);
    int least = below >= 0 ? magnitude(bounds[below]) : greatest;
    return above < count ? Math.min(least, magnitude(bounds[above])) : least;
  }

  private static int magnitude(double value) {
    return (int) (Double.doubleToRawLongBits(value) >> 32) & Integer.MAX_VALUE;
  }

  private static int checkedCount(double[] bounds, MissingType missingType) {
    if (bounds.length == 0 || bounds[bounds.length - 1] != Double.POSITIVE_INFINITY) {
      throw new DataException("the last upper bound must be infinity");
    }
    double previous = -Double.MAX_VALUE;
    for (double bound : bounds) {
      if (!(bound >= previous)) {
        throw new DataException("upper bounds must ascend, but " + bound + " follows " + previous);
      }
      previous = bound;
    }
    return bounds.length + (missingType == MissingType.NAN ? 1 : 0);
  }
}
