package io.gristmill.tree;

import com.carrotsearch.hppc.BitMixer;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Finds where a key stands in an array. Unlike a hash map it keeps no copy of the keys, which
 * brings it down to eight bytes a key.
 */
final class KeyIndex {
  static final int ABSENT = -1;

  private static final int SLOTS_PER_KEY = 2;

  private final long[] keys;
  private final int[] slots;

  /** Keys that lie close together each have their own slot, at their distance from the least. */
  private final boolean direct;

  private final long least;

  /** Indexes {@code keys[from, to)}. A key's later occurrences go to {@code repeats} instead. */
  KeyIndex(long[] keys, int from, int to, IntConsumer repeats) {
    this.keys = keys;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      max = Math.max(max, keys[i]);
    }
    int capacity = Math.multiplyExact(to - from + 1, SLOTS_PER_KEY);
    least = min;
    direct = Long.compareUnsigned(max - min, capacity) < 0;
    slots = new int[direct ? (int) (max - min) + 1 : capacity];
    Arrays.fill(slots, ABSENT);
    for (int i = from; i < to; i++) {
      int slot = probe(keys[i]);
      if (slots[slot] == ABSENT) {
        slots[slot] = i;
      } else {
        repeats.accept(i);
      }
    }
  }

  /** The index of a key, or {@link #ABSENT}. */
  int find(long key) {
    return direct && !inRange(key) ? ABSENT : slots[probe(key)];
  }

  /** Finds {@code wanted[from, from + count)}, and writes the answers from {@code found[0]} on. */
  void findAll(long[] wanted, int from, int count, int[] found) {
    if (direct) {
      for (int i = 0; i < count; i++) {
        long key = wanted[from + i];
        found[i] = inRange(key) ? slots[(int) (key - least)] : ABSENT;
      }
      return;
    }
    // No load of this pass waits on another, so the processor overlaps their cache misses.
    for (int i = 0; i < count; i++) {
      found[i] = slots[home(wanted[from + i])];
    }
    for (int i = 0; i < count; i++) {
      if (found[i] != ABSENT && keys[found[i]] != wanted[from + i]) {
        found[i] = slots[probe(wanted[from + i])];
      }
    }
  }

  private boolean inRange(long key) {
    return Long.compareUnsigned(key - least, slots.length) < 0;
  }

  /** The slot that holds a key, or else the empty one where it belongs. */
  private int probe(long key) {
    if (direct) {
      return (int) (key - least);
    }
    int slot = home(key);
    while (slots[slot] != ABSENT && keys[slots[slot]] != key) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  private int home(long key) {
    return (int) (((BitMixer.mix64(key) >>> 32) * slots.length) >>> 32);
  }
}
