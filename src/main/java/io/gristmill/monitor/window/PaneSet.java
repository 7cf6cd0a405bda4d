package io.gristmill.monitor.window;

import java.util.Map;
import java.util.TreeMap;

/** A sorted set of pane numbers, which takes about a byte for each if they lie close together. */
final class PaneSet {
  static final long NONE = Long.MAX_VALUE;

  private static final int BLOCK_BITS = 6;

  /** A bit for each of 64 numbers. A shift by a number uses only its lowest six bits. */
  private final TreeMap<Long, Long> blocks = new TreeMap<>();

  void add(long number) {
    blocks.merge(number >> BLOCK_BITS, 1L << number, (bits, bit) -> bits | bit);
  }

  void remove(long number) {
    long others = ~(1L << number);
    blocks.computeIfPresent(
        number >> BLOCK_BITS, (block, bits) -> (bits & others) == 0 ? null : bits & others);
  }

  boolean contains(long number) {
    return (blocks.getOrDefault(number >> BLOCK_BITS, 0L) & (1L << number)) != 0;
  }

  /** The lowest number from this one on, or {@link #NONE}. */
  long next(long from) {
    long block = from >> BLOCK_BITS;
    long bits = blocks.getOrDefault(block, 0L) & (-1L << from);
    if (bits == 0) {
      Map.Entry<Long, Long> higher = blocks.higherEntry(block);
      if (higher == null) {
        return NONE;
      }
      block = higher.getKey();
      bits = higher.getValue();
    }
    return (block << BLOCK_BITS) + Long.numberOfTrailingZeros(bits);
  }
}
