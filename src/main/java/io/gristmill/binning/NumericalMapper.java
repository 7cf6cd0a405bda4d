package io.gristmill.binning;

import io.gristmill.DataException;
import java.util.Objects;

/**
 * Finds the first bound at or above a value, nearly always with one load and no branch, so that ten
 * thousand features can share the cache.
 *
 * <p>The high word of a double ascends with its magnitude, which lays a logarithmic grid over the
 * bounds. A bias, added first, makes it as linear as the bounds need. A value's position on the
 * grid is a cell and a 9-bit key. A cell is one long:
 *
 * <pre>
 * | bounds in earlier cells: 14 bits | five lanes of 10 bits: 511 minus the key of a bound |
 * </pre>
 *
 * Adding the value's key to all lanes at once sets the top bit of each whose bound lies below. A
 * binary search settles the rare rest: equal keys, and cells with more bounds than lanes.
 */
final class NumericalMapper extends BinMapper {
  static final NumericalMapper TRIVIAL =
      new NumericalMapper(
          new double[] {Double.POSITIVE_INFINITY},
          MissingType.NONE,
          new BinStatistics(0, 0, 0, 1, new int[0]));

  private static final int KEY_BITS = 9;
  private static final int MAX_KEY = (1 << KEY_BITS) - 1;
  private static final int LANE_BITS = KEY_BITS + 1;
  private static final int LANES = 5;
  private static final int COUNT_SHIFT = LANES * LANE_BITS;
  private static final int MAX_COUNT = (1 << (Long.SIZE - COUNT_SHIFT)) - 1;
  private static final long LANE_ONES = ((1L << COUNT_SHIFT) - 1) / ((1 << LANE_BITS) - 1);
  private static final long LANE_TOPS = LANE_ONES << KEY_BITS;
  private static final long TOPS_BUT_LAST = LANE_TOPS >>> LANE_BITS;

  private static final double CELLS_PER_BIN = 3;
  private static final double CELLS_PER_SPARSE_BIN = 0.625;
  private static final int LONG_TAIL = 16;

  private final double[] bounds;
  private final long[] cells;
  private final double bias;
  private final long scale;
  private final int leastWord;
  private final int greatestWord;
  private final int origin;
  private final int defaultBin;

  NumericalMapper(double[] upperBounds, MissingType missingType, BinStatistics statistics) {
    super(checkedCount(upperBounds, missingType), missingType, statistics);
    bounds = upperBounds.clone();
    defaultBin = search(0, 0);

    // The bounds around zero are kept off the grid, which they would stretch over 100 octaves.
    int negatives = search(-ZERO, 0);
    int positivesStart = search(Math.nextUp(ZERO), 0);
    int end = search(Double.POSITIVE_INFINITY, 0);
    double[] sizes = sortedMagnitudes(negatives, positivesStart, end);
    bias = bias(sizes);
    int margin = (word(sizes[sizes.length - 1]) - word(sizes[0])) / 64 + 1;
    leastWord = word(sizes[0]) - margin;
    greatestWord = (int) Math.min(Integer.MAX_VALUE, (long) word(sizes[sizes.length - 1]) + margin);
    double perBin = isSparse() ? CELLS_PER_SPARSE_BIN : CELLS_PER_BIN;
    int perSign = (int) (perBin * Math.min(end, MAX_COUNT)) / (negatives > 0 ? 2 : 1) + 1;
    scale = ((((long) perSign << KEY_BITS) - 2) << 32) / ((long) greatestWord - leastWord);
    // Without negative bounds, one empty cell takes all negative values.
    int negativeCells = negatives > 0 ? perSign : 1;
    origin = negativeCells << KEY_BITS;
    cells = new long[negativeCells + perSign];
    fillCells(0, negativeCells, 0, negatives);
    fillCells(negativeCells, cells.length, positivesStart, end);
  }

  @Override
  public int bin(double value) {
    int position = position(value);
    return bin(value, position, cell(position));
  }

  long cell(int position) {
    return cells[position >> KEY_BITS];
  }

  /** The last step of a look-up, for a caller that has fetched many cells at once. */
  int bin(double value, int position, long cell) {
    if (!(Math.abs(value) > ZERO)) {
      return binNearZero(value);
    }
    long sums = cell + (position & MAX_KEY) * LANE_ONES;
    long below = sums & TOPS_BUT_LAST;
    int bin = (int) (cell >>> COUNT_SHIFT) + Long.bitCount(below);
    return ((sums + LANE_ONES) & LANE_TOPS) == below ? bin : search(value, bin);
  }

  @Override
  public void bin(double[] values, int from, int to, int[] bins, int at) {
    for (int i = from; i < to; i++) {
      bins[at + i - from] = bin(values[i]);
    }
  }

  @Override
  public double value(int bin) {
    return Objects.checkIndex(bin, binCount()) < bounds.length ? bounds[bin] : Double.NaN;
  }

  @Override
  public int defaultBin() {
    return defaultBin;
  }

  @Override
  public double[] upperBounds() {
    return bounds.clone();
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

  private int search(double value, int from) {
    return search(bounds, value, from, bounds.length - 1);
  }

  private int binNearZero(double value) {
    if (Double.isNaN(value)) {
      return missingType() == MissingType.NAN ? bounds.length : defaultBin;
    }
    return value == 0 ? defaultBin : search(value, 0);
  }

  /** Never falls as the value rises, which is all that a right answer needs of the grid. */
  int position(double value) {
    long word = Math.min(Math.max(word(value), leastWord), greatestWord);
    int distance = (int) (((word - leastWord) * scale) >>> 32);
    int sign = (int) (Double.doubleToRawLongBits(value) >> 63);
    return Math.max(0, origin + (distance ^ sign));
  }

  private int word(double value) {
    return (int) (Double.doubleToRawLongBits(Math.abs(value) + bias) >> 32);
  }

  private void fillCells(int fromCell, int toCell, int fromBin, int toBin) {
    int bin = fromBin;
    int position = bin < toBin ? position(bounds[bin]) : Integer.MAX_VALUE;
    for (int cell = fromCell; cell < toCell; cell++) {
      int before = bin;
      long lanes = 0;
      while (position >> KEY_BITS == cell) {
        if (bin - before < LANES) {
          lanes |= (long) (MAX_KEY - (position & MAX_KEY)) << ((bin - before) * LANE_BITS);
        }
        position = ++bin < toBin ? position(bounds[bin]) : Integer.MAX_VALUE;
      }
      // Where the count does not fit, a last lane that every key reaches leads to the search.
      long alwaysSearch = (long) MAX_KEY << (COUNT_SHIFT - LANE_BITS);
      cells[cell] = before > MAX_COUNT ? alwaysSearch : ((long) before << COUNT_SHIFT) | lanes;
    }
  }

  /** The magnitudes of the bounds on the grid; a stand-in if there are none. */
  private double[] sortedMagnitudes(int negatives, int positivesStart, int end) {
    double[] sizes = new double[negatives + end - positivesStart];
    for (int i = 0, left = negatives - 1, right = positivesStart; i < sizes.length; i++) {
      boolean takeLeft = left >= 0 && (right == end || -bounds[left] < bounds[right]);
      sizes[i] = takeLeft ? -bounds[left--] : bounds[right++];
    }
    return sizes.length == 0 ? new double[] {1} : sizes;
  }

  /** Gives the first octave to the nearer half of the bounds, or to a few before a long tail. */
  private static double bias(double[] sizes) {
    double half = sizes[sizes.length / 2] - sizes[0];
    boolean longTail = (sizes[sizes.length - 1] - sizes[0]) / LONG_TAIL > half;
    double octave = longTail ? sizes[sizes.length / LONG_TAIL + 1] - sizes[0] : half;
    return octave > 0 ? octave - sizes[0] : 0;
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
