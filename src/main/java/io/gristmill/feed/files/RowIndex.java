package io.gristmill.feed.files;

import java.util.function.LongUnaryOperator;

/**
 * The samples of all files, numbered from 0 in the files' order, for reading in any order. A sample
 * with no query group is a group of its own. Thread-safe.
 */
interface RowIndex {
  long rows();

  void serve(long row, int epoch, RecordSink sink);

  default long groups() {
    return rows();
  }

  /** A group's first row; {@link #rows} for the group after the last. */
  default long firstRow(long group) {
    return group;
  }

  /** The file that holds a row, given each file's first row. Empty files are passed over. */
  static int fileOf(long row, long[] firstRows) {
    return (int) (firstReaching(row + 1, firstRows.length, file -> firstRows[(int) file]) - 1);
  }

  /** The first group that starts at this row or later. */
  default long groupFrom(long row) {
    return firstReaching(row, groups(), this::firstRow);
  }

  private static long firstReaching(long value, long count, LongUnaryOperator ascending) {
    long low = 0;
    long high = count;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (ascending.applyAsLong(middle) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
