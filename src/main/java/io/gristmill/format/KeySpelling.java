package io.gristmill.format;

/**
 * The bytes that once led up to a JSON value, such as {@code , "price":}. A producer writes each
 * record alike, so comparing them is a far quicker way to read a key than scanning it.
 */
record KeySpelling(int length, long head, long headMask, long tail, long tailMask) {
  /** Matches nothing. */
  static final KeySpelling UNKNOWN = new KeySpelling(0, 1, 0, 0, 0);

  static KeySpelling of(byte[] bytes, int from, int to) {
    if (to - from > 2 * Long.BYTES) {
      return UNKNOWN;
    }
    long headMask = Bytes.first(-1L, Math.min(to - from, Long.BYTES));
    long tailMask = Bytes.first(-1L, Math.max(to - from - Long.BYTES, 0));
    long head = Bytes.word(bytes, from) & headMask;
    long tail = Bytes.word(bytes, from + Long.BYTES) & tailMask;
    return new KeySpelling(to - from, head, headMask, tail, tailMask);
  }

  boolean isAt(byte[] bytes, int from, int to) {
    long first = (Bytes.word(bytes, from) & headMask) ^ head;
    long second = (Bytes.word(bytes, from + Long.BYTES) & tailMask) ^ tail;
    return (first | second) == 0 && length <= to - from;
  }
}
