package io.gristmill.binning;

import java.util.List;

/**
 * The sparse entries of some rows, by column. Column c is the entries {@code [starts[c], starts[c +
 * 1])}, whose rows ascend and count from the first of those rows.
 */
record Transposed(int[] starts, int[] rows, double[] values) {

  /**
   * Sorts the entries of the rows {@code [from, to)} by counting.
   *
   * @param slotOfColumn which column of the result each column goes to, or -1 to leave it out
   */
  static Transposed of(
      List<RowBlock.Sparse> parts, int from, int to, int[] slotOfColumn, int slots) {
    // Shifted by one, so that filling moves each start into its place.
    int[] starts = new int[slots + 2];
    for (RowBlock.Sparse part : parts) {
      count(part, from, to, slotOfColumn, starts);
    }
    for (int slot = 2; slot < starts.length; slot++) {
      starts[slot] += starts[slot - 1];
    }
    int entries = starts[slots + 1];
    Transposed columns = new Transposed(starts, new int[entries], new double[entries]);
    for (RowBlock.Sparse part : parts) {
      for (int row = from; row < to; row++) {
        columns.fill(part, row, row - from, slotOfColumn);
      }
    }
    return columns;
  }

  private static void count(
      RowBlock.Sparse part, int from, int to, int[] slotOfColumn, int[] starts) {
    int[] indices = part.indices();
    for (int entry = part.offsets()[from], end = part.offsets()[to]; entry < end; entry++) {
      int slot = slotOf(part, indices[entry], slotOfColumn);
      if (slot >= 0) {
        starts[slot + 2]++;
      }
    }
  }

  private void fill(RowBlock.Sparse part, int row, int number, int[] slotOfColumn) {
    int[] indices = part.indices();
    int previous = -1;
    for (int entry = part.offsets()[row], end = part.offsets()[row + 1]; entry < end; entry++) {
      if (indices[entry] <= previous) {
        throw new IllegalArgumentException("the indices of sparse row " + row + " do not ascend");
      }
      previous = indices[entry];
      int slot = slotOf(part, previous, slotOfColumn);
      if (slot >= 0) {
        int at = starts[slot + 1]++;
        rows[at] = number;
        values[at] = part.values()[entry];
      }
    }
  }

  private static int slotOf(RowBlock.Sparse part, int index, int[] slotOfColumn) {
    boolean known = index >= 0 && index < slotOfColumn.length - part.firstColumn();
    return known ? slotOfColumn[part.firstColumn() + index] : -1;
  }
}
