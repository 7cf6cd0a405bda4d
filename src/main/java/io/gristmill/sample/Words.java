package io.gristmill.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;

/** Numbers short texts from 0 in the order they are added, and finds them again by their bytes. */
public final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** A word's number plus one, or 0 for a free slot. At most a quarter are taken. */
  private int[] slots = new int[64];

  private long[] keys = new long[16];
  private byte[][] spellings = new byte[16][];
  private String[] texts = new String[16];
  private int size;

  /** Distinct words, numbered in their order. */
  public static Words of(Collection<String> distinct) {
    Words words = new Words();
    distinct.forEach(words::add);
    return words;
  }

  public int size() {
    return size;
  }

  public String text(int number) {
    return texts[number];
  }

  public byte[] bytes(int number) {
    return spellings[number];
  }

  /** The word's number, or -1 if it has not been added. */
  public int find(byte[] bytes, int from, int to) {
    long key = key(bytes, from, to);
    for (int slot = slotOf(key); ; slot = (slot + 1) & (slots.length - 1)) {
      int number = slots[slot] - 1;
      if (number < 0 || (keys[number] == key && (key >= 0 || isSpelled(number, bytes, from, to)))) {
        return number;
      }
    }
  }

  /** The word's number, which is the next free one if the word is new. */
  public int add(byte[] bytes, int from, int to) {
    int known = find(bytes, from, to);
    if (known >= 0) {
      return known;
    }
    if (size == keys.length) {
      grow();
    }
    keys[size] = key(bytes, from, to);
    spellings[size] = Arrays.copyOfRange(bytes, from, to);
    texts[size] = new String(spellings[size], UTF_8);
    place(size);
    return size++;
  }

  public int add(String word) {
    byte[] bytes = word.getBytes(UTF_8);
    return add(bytes, 0, bytes.length);
  }

  private boolean isSpelled(int number, byte[] bytes, int from, int to) {
    byte[] spelling = spellings[number];
    return Arrays.equals(spelling, 0, spelling.length, bytes, from, to);
  }

  /** Under eight bytes and their length are their own key. A longer text has a negative hash. */
  private static long key(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length >= Long.BYTES) {
      return Ids.hash(bytes, from, to) | Long.MIN_VALUE;
    }
    long key = 0;
    if (from + Long.BYTES <= bytes.length) {
      key = (long) LONGS.get(bytes, from) & ~(-1L << (Byte.SIZE * length));
    } else {
      for (int i = to - 1; i >= from; i--) {
        key = (key << Byte.SIZE) | (bytes[i] & 0xFF);
      }
    }
    return key | ((long) length << (Long.SIZE - Byte.SIZE));
  }

  private int slotOf(long key) {
    return (int) ((key * SPREAD) >>> Long.numberOfLeadingZeros(slots.length - 1));
  }

  private void place(int number) {
    int slot = slotOf(keys[number]);
    while (slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    slots[slot] = number + 1;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, size * 2);
    spellings = Arrays.copyOf(spellings, size * 2);
    texts = Arrays.copyOf(texts, size * 2);
    slots = new int[slots.length * 2];
    for (int number = 0; number < size; number++) {
      place(number);
    }
  }
}
