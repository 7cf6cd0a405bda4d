package io.gristmill.feed.bins;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gristmill.sample.Ids;
import io.gristmill.sample.TextColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives texts the places 1, 2, ... in the order of adding, and finds them again from their bytes.
 * Any other text, and the empty one, has place 0. Once filled, any thread may read it.
 *
 * <p>A short text is its own key, so finding it compares one long. Any other has its hash as its
 * key, with the sign bit set, and a match is confirmed on the bytes. Slots hold only places, and
 * keys lie in the order of adding: add the frequent texts first, and they share cache lines.
 */
final class TextIndex {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final long[] LOW_BYTES =
      IntStream.rangeClosed(0, 8).mapToLong(n -> n == 8 ? -1 : (1L << (8 * n)) - 1).toArray();
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Mostly empty, so that the first probe nearly always settles a look-up. */
  private static final int SLOTS_PER_TEXT = 4;

  private long[] keys = new long[8];
  private int[] ends = new int[keys.length];
  private int[] slots = new int[keys.length * SLOTS_PER_TEXT];
  private byte[] texts = new byte[0];
  private int size;

  /** Indexes texts in their order. An empty or repeated one is passed over. */
  static TextIndex of(List<String> texts) {
    TextIndex index = new TextIndex();
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      index.add(Arrays.copyOf(bytes, bytes.length + Long.BYTES), 0, bytes.length);
    }
    return index;
  }

  int size() {
    return size;
  }

  byte[] bytes(int place) {
    return Arrays.copyOfRange(texts, ends[place - 1], ends[place]);
  }

  /** Orders two texts by their bytes. */
  int compare(int place, int other) {
    return Arrays.compareUnsigned(
        texts, ends[place - 1], ends[place], texts, ends[other - 1], ends[other]);
  }

  /** The place of a row's text, which is added if it is new. */
  int add(TextColumn column, int row) {
    return add(column.bytes(), column.offsets()[row], column.offsets()[row + 1]);
  }

  private int add(byte[] bytes, int from, int to) {
    int known = find(bytes, from, to);
    if (known != 0 || from == to) {
      return known;
    }
    int place = ++size;
    if (place == keys.length) {
      grow();
    }
    ends[place] = ends[place - 1] + (to - from);
    if (ends[place] > texts.length) {
      texts = Arrays.copyOf(texts, ends[place] + (ends[place] >> 1));
    }
    System.arraycopy(bytes, from, texts, ends[place - 1], to - from);
    keys[place] = key(bytes, from, to);
    occupySlot(place);
    return place;
  }

  /** Writes the place of each of the first rows. */
  void findAll(TextColumn column, int rows, int[] places) {
    byte[] bytes = column.bytes();
    int[] offsets = column.offsets();
    for (int row = 0; row < rows; row++) {
      places[row] = find(bytes, offsets[row], offsets[row + 1]);
    }
  }

  int find(TextColumn column, int row) {
    return find(column.bytes(), column.offsets()[row], column.offsets()[row + 1]);
  }

  @SuppressWarnings("ShortCircuitBoolean") // One branch for both, as hits and misses come mixed.
  private int find(byte[] bytes, int from, int to) {
    long key = key(bytes, from, to);
    for (int slot = firstSlot(key); ; slot = nextSlot(slot)) {
      int place = slots[slot];
      if ((keys[place] == key | place == 0) && (key >= 0 || confirms(place, bytes, from, to))) {
        return place;
      }
    }
  }

  private boolean confirms(int place, byte[] bytes, int from, int to) {
    return place == 0 || Arrays.equals(texts, ends[place - 1], ends[place], bytes, from, to);
  }

  /** Reads eight bytes at {@code from}, however short the text is. */
  private static long key(byte[] bytes, int from, int to) {
    long word = (long) WORDS.get(bytes, from) & LOW_BYTES[Math.min(to - from, Long.BYTES)];
    int significantBytes = (Long.SIZE + 7 - Long.numberOfLeadingZeros(word)) >>> 3;
    boolean tellsTheText = word >= 0 && significantBytes == to - from;
    return tellsTheText ? word : Ids.hash(bytes, from, to) | Long.MIN_VALUE;
  }

  private int firstSlot(long key) {
    return (int) (((key ^ (key >>> 29)) * GOLDEN_RATIO) >>> Integer.SIZE) & (slots.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private void occupySlot(int place) {
    int slot = firstSlot(keys[place]);
    while (slots[slot] != 0) {
      slot = nextSlot(slot);
    }
    slots[slot] = place;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, 2 * keys.length);
    ends = Arrays.copyOf(ends, keys.length);
    slots = new int[keys.length * SLOTS_PER_TEXT];
    for (int place = 1; place < size; place++) {
      occupySlot(place);
    }
  }
}
