package io.gristmill.format;

/** Tells JSON, LibSVM, named slots and tables apart by the first lines of a file. */
final class FormatGuess {
  private FormatGuess() {}

  static Format of(Block lines) {
    byte[] bytes = lines.bytes();
    boolean first = true;
    for (int line = 0; line < lines.size(); line++) {
      int end = lines.end(line);
      int at = Bytes.skipBlanks(bytes, Bytes.skipByteOrderMark(bytes, lines.start(line), end), end);
      if (at == end || bytes[at] == '#') {
        continue;
      }
      if (first && (bytes[at] == '{' || bytes[at] == '[')) {
        return Format.JSON;
      }
      if (isLibSvm(bytes, at, end)) {
        return namesSlots(bytes, at, end) ? Format.SLOT : Format.LIBSVM;
      }
      first = false;
    }
    return Format.TSV;
  }

  /** Whether a line of pairs has one like {@code user:7} in the label's place. */
  private static boolean namesSlots(byte[] bytes, int from, int to) {
    return Character.isLetter(bytes[from])
        && Bytes.count(bytes, from, Bytes.indexOfBlank(bytes, from, to), ':') == 1;
  }

  /** Whether a line has a label, and then only pairs. */
  private static boolean isLibSvm(byte[] bytes, int from, int to) {
    int end = Bytes.trimEnd(bytes, from, Bytes.indexOf(bytes, from, to, '#'));
    int at = Bytes.skipBlanks(bytes, Bytes.indexOfBlank(bytes, from, end), end);
    int pairs = 0;
    for (int next; at < end; at = Bytes.skipBlanks(bytes, next, end), pairs++) {
      next = Bytes.indexOfBlank(bytes, at, end);
      if (Bytes.count(bytes, at, next, ':') != 1 || Bytes.count(bytes, at, next, ',') > 0) {
        return false;
      }
    }
    return pairs > 0;
  }
}
