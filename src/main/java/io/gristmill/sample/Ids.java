package io.gristmill.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** Turns users' ids into 64-bit numbers, the same way in readers, trees and Python. */
public final class Ids {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final long MAX_UNSIGNED_TENTH = Long.divideUnsigned(-1L, 10);

  private Ids() {}

  /** XXH3 with 64 bits and seed 0: Python's {@code xxhash.xxh3_64_intdigest}. */
  public static long hash(byte[] bytes, int from, int to) {
    return XXH3.hashBytesToLong(bytes, from, to - from);
  }

  /** The bucket of a text: its unsigned {@link #hash} modulo the number of buckets. */
  public static int bucket(byte[] bytes, int from, int to, int buckets) {
    return (int) Long.remainderUnsigned(hash(bytes, from, to), buckets);
  }

  /** See {@link #of(byte[], int, int)}. */
  public static long of(String id) {
    byte[] bytes = id.getBytes(UTF_8);
    return of(bytes, 0, bytes.length);
  }

  /**
   * A whole number from -2^63 to 2^64 - 1 is its own 64 bits; any other text is its hash. 7.0 is 7,
   * because that is how pandas writes a column of ids that has a gap.
   */
  public static long of(byte[] bytes, int from, int to) {
    boolean negative = from < to && bytes[from] == '-';
    int start = negative ? from + 1 : from;
    long value = 0;
    for (int i = start; i < to; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9 || (i - start >= 19 && overflows(value, digit))) {
        boolean whole = i > start && i == to - 2 && bytes[i] == '.' && bytes[i + 1] == '0';
        return whole && i - start < 19 ? of(bytes, from, i) : hash(bytes, from, to);
      }
      value = value * 10 + digit;
    }
    if (start == to || (negative && Long.compareUnsigned(value, Long.MIN_VALUE) > 0)) {
      return hash(bytes, from, to);
    }
    return negative ? -value : value;
  }

  private static boolean overflows(long value, int nextDigit) {
    return Long.compareUnsigned(value, MAX_UNSIGNED_TENTH) > 0
        || (value == MAX_UNSIGNED_TENTH && nextDigit > 5);
  }
}
