package io.gristmill.binning;

/**
 * Reads one stored column, for one thread. Rows may come in any order, and are quickest ascending.
 * It is void once its group changes.
 */
@FunctionalInterface
public interface BinIterator {
  int get(int row);
}
