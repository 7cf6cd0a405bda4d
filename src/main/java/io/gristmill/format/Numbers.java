package io.gristmill.format;

import static io.gristmill.format.Bytes.EACH;
import static io.gristmill.format.Bytes.TOPS;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/**
 * Decimal numbers, to the same bit as {@link Double#parseDouble}, but without Java's own spellings
 * ({@code 1f}, {@code 1d}, hexadecimal).
 *
 * <p>Up to 15 digits make a whole number that a double holds exactly, as it does a power of ten up
 * to 10^22, so one division rounds correctly. Anything longer goes to fastdoubleparser.
 */
final class Numbers {
  private static final int EXACT_DIGITS = 15;
  private static final int MAX_LENGTH = 2000;
  private static final long ZEROS = '0' * EACH;
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  /** Factors looked up in place of a branch that the processor could not predict. */
  private static final double[] SIGNS = {1, -1};

  private static final double[] NAN_IF_EMPTY = {Double.NaN, 1, 1, 1, 1, 1, 1, 1, 1};

  private Numbers() {}

  /** The number that a range spells, or NaN if it spells none. */
  static double parse(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length <= Long.BYTES) {
      long digits = digits(Bytes.word(bytes, from), length);
      if (nonDigits(digits) == 0) {
        return value(digits) * NAN_IF_EMPTY[length];
      }
    }
    return parseDecimal(bytes, from, to);
  }

  /** As {@link #parse}, but quickest on a number with a point. The range is not empty. */
  static double parseDecimal(byte[] bytes, int from, int to) {
    int minus = (((bytes[from] & 0xff) ^ '-') - 1) >>> 31;
    int length = to - from - minus;
    if (length > 1 && length <= Long.BYTES) {
      long digits = digits(Bytes.word(bytes, from + minus), length);
      long mark = nonDigits(digits);
      long point = mark >>> 7;
      if (Long.bitCount(mark) == 1 && (digits & point * 0xff) == point * ('.' ^ '0')) {
        long joined = (digits & (point - 1)) << 8 | (digits & -(mark << 1));
        return value(joined) / POWERS_OF_TEN[Long.numberOfLeadingZeros(mark) >>> 3] * SIGNS[minus];
      }
    }
    return parseAny(bytes, from, to, '.');
  }

  /** The first bytes of a word as digits, with zeros in front to make eight. */
  static long digits(long word, int count) {
    int half = 32 - 4 * count;
    return (word ^ ZEROS) << half << half;
  }

  /** How many digits a word starts with. */
  static int leadingDigits(long word) {
    return Bytes.firstMarked(nonDigits(word ^ ZEROS));
  }

  private static long nonDigits(long digits) {
    return ((digits + (0x80 - 10) * EACH) | digits) & TOPS;
  }

  /** Joins eight digits into pairs, then fours, then one number. */
  static int value(long digits) {
    long pairs = (digits * (10 << 8 | 1)) >>> 8 & 0x00ff00ff00ff00ffL;
    long fours = (pairs * (100 << 16 | 1)) >>> 16 & 0x0000ffff0000ffffL;
    return (int) ((fours * (10_000L << 32 | 1)) >>> 32);
  }

  /** As {@link #parse}, with any decimal mark. The range is not empty. */
  static double parseAny(byte[] bytes, int from, int to, char mark) {
    boolean negative = bytes[from] == '-';
    int start = negative || bytes[from] == '+' ? from + 1 : from;
    long mantissa = 0;
    int point = -1;
    int at = start;
    for (; at < to; at++) {
      if (Bytes.isDigit(bytes[at])) {
        mantissa = mantissa * 10 + (bytes[at] - '0');
      } else if (bytes[at] == mark && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    int digits = at - start - (point < 0 ? 0 : 1);
    double sign = negative ? -1 : 1;
    if (digits == 0) {
      return isInfinity(bytes, start, to) ? sign * Double.POSITIVE_INFINITY : Double.NaN;
    }
    if (at == to && digits <= EXACT_DIGITS) {
      return sign * mantissa / POWERS_OF_TEN[point < 0 ? 0 : to - point - 1];
    }
    if (to - from > MAX_LENGTH || (at < to && !isExponent(bytes, at, to))) {
      return Double.NaN;
    }
    return mark == '.'
        ? JavaDoubleParser.parseDouble(bytes, from, to - from)
        : JavaDoubleParser.parseDouble(Bytes.text(bytes, from, to).replace(mark, '.'));
  }

  private static boolean isInfinity(byte[] bytes, int from, int to) {
    return Bytes.spells(bytes, from, to, "inf") || Bytes.spells(bytes, from, to, "infinity");
  }

  private static boolean isExponent(byte[] bytes, int from, int to) {
    if ((bytes[from] | 0x20) != 'e' || from + 1 == to) {
      return false;
    }
    int digits = bytes[from + 1] == '-' || bytes[from + 1] == '+' ? from + 2 : from + 1;
    return digits < to && Bytes.skipDigits(bytes, digits, to) == to;
  }
}
