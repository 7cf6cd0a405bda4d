package io.gristmill.binning;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** The rows of a tree node that go to each of its children. */
public record Split(int[] left, int[] right) {

  static Split of(int[] rows, BinIterator bins, IntPredicate goesLeft) {
    int[] left = new int[rows.length];
    int[] right = new int[rows.length];
    int lefts = 0;
    for (int i = 0; i < rows.length; i++) {
      left[lefts] = rows[i];
      right[i - lefts] = rows[i];
      lefts += goesLeft.test(bins.get(rows[i])) ? 1 : 0;
    }
    return new Split(Arrays.copyOf(left, lefts), Arrays.copyOf(right, rows.length - lefts));
  }
}
