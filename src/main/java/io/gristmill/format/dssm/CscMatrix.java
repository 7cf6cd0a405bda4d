package io.gristmill.format.dssm;

import io.gristmill.DataException;
import java.util.Arrays;

/**
 * One side of a minibatch in compressed sparse column form, a sample to a column, under CNTK's
 * names. Column c is the entries {@code [colIndices[c], colIndices[c + 1])}, in the file's order.
 * Read as CSR, the same arrays give a sample to a row.
 *
 * <p>The arrays may be longer than their content, and the next minibatch overwrites them.
 */
public final class CscMatrix {
  private static final int MAX_ENTRIES = Integer.MAX_VALUE - 8;

  private final Precision precision;
  private int columns;
  private int[] colIndices = new int[1];
  private long[] scratch = new long[0];
  private int[] rowIndices = new int[0];
  float[] floats = new float[0];
  double[] doubles = new double[0];

  CscMatrix(Precision precision) {
    this.precision = precision;
  }

  public Precision precision() {
    return precision;
  }

  public int columns() {
    return columns;
  }

  public int entries() {
    return colIndices[columns];
  }

  /** Where each column starts, and where the last one ends. */
  public int[] colIndices() {
    return colIndices;
  }

  /** Each entry's feature index. */
  public int[] rowIndices() {
    return rowIndices;
  }

  /** Each entry's value, under {@link Precision#FLOAT}. */
  public float[] floats() {
    require(Precision.FLOAT);
    return floats;
  }

  /** Each entry's value, under {@link Precision#DOUBLE}. */
  public double[] doubles() {
    require(Precision.DOUBLE);
    return doubles;
  }

  /** One entry's value, in either precision. */
  public double value(int entry) {
    return precision == Precision.FLOAT ? floats[entry] : doubles[entry];
  }

  private void require(Precision wanted) {
    if (precision != wanted) {
      throw new IllegalStateException("the values are " + precision + ", not " + wanted);
    }
  }

  /** Sets the number of columns, and lends the filler a number for each. */
  long[] reset(int columns) {
    this.columns = columns;
    if (columns > scratch.length) {
      colIndices = new int[columns + 1];
      scratch = new long[columns];
    }
    return scratch;
  }

  void reserve(long entries) {
    if (entries <= rowIndices.length) {
      return;
    }
    if (entries > MAX_ENTRIES) {
      throw new DataException("a minibatch has over " + MAX_ENTRIES + " entries; use fewer rows");
    }
    int capacity = (int) Math.min(MAX_ENTRIES, entries + entries / 2);
    rowIndices = Arrays.copyOf(rowIndices, capacity);
    if (precision == Precision.FLOAT) {
      floats = Arrays.copyOf(floats, capacity);
    } else {
      doubles = Arrays.copyOf(doubles, capacity);
    }
  }

  /** Whether these columns' indices are from 0 to {@code most}. Branch-free, to be vectorised. */
  boolean indicesAtMost(int most, int fromColumn, int toColumn) {
    int[] indices = rowIndices;
    int from = colIndices[fromColumn];
    int to = colIndices[toColumn];
    // Four quarters in one pass: Java 17 folds the vector into the sum at every step, slowly.
    int quarter = (to - from) / 4;
    int signs = 0;
    for (int entry = from; entry < to - 3 * quarter; entry++) {
      int front = outside(indices[entry], most) | outside(indices[entry + quarter], most);
      int back =
          outside(indices[entry + 2 * quarter], most) | outside(indices[entry + 3 * quarter], most);
      signs |= front | back;
    }
    return signs >= 0;
  }

  /** Negative if the index is not from 0 to {@code most}. */
  private static int outside(int index, int most) {
    return index | (most - index);
  }
}
