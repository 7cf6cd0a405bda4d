package io.gristmill.tree;

import com.carrotsearch.hppc.BitMixer;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;

/**
 * Finds the position that has a 64-bit key. A sampler waits mostly for memory, so unlike a general
 * hash map this keeps a key beside its position, and can fetch for many keys at once.
 */
final class KeyIndex {
  static final int ABSENT = -1;

  /** A slot of the hash table: the position plus one, so that 0 is empty; then the key's halves. */
  private static final int STRIDE = 3;

  private static final double SLOTS_PER_KEY = 1.4;

  private final int[] table;
  private final int slots;

  /** Whether the keys lie so close that each has one int, at its distance from the least. */
  private final boolean direct;

  private final long least;

  /** Indexes the positions of a span. A key's later occurrences go to {@code repeats} instead. */
  KeyIndex(Span positions, IntToLongFunction keys, IntConsumer repeats) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int position = positions.from(); position < positions.end(); position++) {
      long key = keys.applyAsLong(position);
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    slots = (int) (positions.size() * SLOTS_PER_KEY) + 1;
    int hashedLength = Math.multiplyExact(slots, STRIDE);
    least = min;
    direct = Long.compareUnsigned(max - min, hashedLength) < 0;
    table = new int[direct ? (int) (max - min) + 1 : hashedLength];
    for (int position = positions.from(); position < positions.end(); position++) {
      if (!put(keys.applyAsLong(position), position)) {
        repeats.accept(position);
      }
    }
  }

  /** The position of a key, or {@link #ABSENT}. */
  int find(long key) {
    if (!direct) {
      return table[probe(key)] - 1;
    }
    return Long.compareUnsigned(key - least, table.length) < 0
        ? table[(int) (key - least)] - 1
        : ABSENT;
  }

  /** Finds {@code keys[from, from + count)}, and writes the answers from {@code found[0]} on. */
  void findAll(long[] keys, int from, int count, int[] found) {
    // This pass only fills the cache. It has no branch to mispredict, so its misses overlap.
    for (int i = 0; !direct && i < count; i++) {
      found[i] = table[home(keys[from + i])];
    }
    for (int i = 0; i < count; i++) {
      found[i] = find(keys[from + i]);
    }
  }

  private boolean put(long key, int position) {
    int at = direct ? (int) (key - least) : probe(key);
    if (table[at] != 0) {
      return false;
    }
    table[at] = position + 1;
    if (!direct) {
      table[at + 1] = (int) key;
      table[at + 2] = (int) (key >>> 32);
    }
    return true;
  }

  /** The slot that holds a key, or else the empty one where it belongs. */
  private int probe(long key) {
    int at = home(key);
    while (table[at] != 0 && (table[at + 1] != (int) key || table[at + 2] != (int) (key >>> 32))) {
      at = at + STRIDE == table.length ? 0 : at + STRIDE;
    }
    return at;
  }

  private int home(long key) {
    return STRIDE * (int) (((BitMixer.mix64(key) >>> 32) * slots) >>> 32);
  }
}
