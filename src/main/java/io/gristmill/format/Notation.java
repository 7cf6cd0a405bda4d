package io.gristmill.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** How a table writes its numbers. A value that could be read in two ways is refused. */
enum Notation {
  POINT,
  COMMA;

  private static final int MAX_GROUPED_BYTES = 40;

  /** Compiled only once a number turns out not to be plain. */
  private static final class Patterns {
    static final Pattern AMBIGUOUS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
    static final Pattern GROUPED_POINT =
        Pattern.compile("[-+]?[1-9]\\d{0,2}((,\\d{3})+\\.\\d+|(,\\d{3}){2,})");
    static final Pattern GROUPED_COMMA =
        Pattern.compile("[-+]?[1-9]\\d{0,2}((\\.\\d{3})+,\\d+|(\\.\\d{3}){2,})");
  }

  /** The number in a cell, or NaN if the cell says that it is missing. */
  double read(byte[] bytes, int from, int to) {
    double value = this == POINT ? Numbers.parse(bytes, from, to) : withComma(bytes, from, to);
    return !Double.isNaN(value) || from == to ? value : readUnusual(bytes, from, to);
  }

  /** Whether a cell is a number in either notation. */
  static boolean isNumber(String cell) {
    byte[] bytes = cell.getBytes(UTF_8);
    if (bytes.length == 0 || !Double.isNaN(Numbers.parse(bytes, 0, bytes.length))) {
      return bytes.length > 0;
    }
    return !Double.isNaN(Numbers.parseAny(bytes, 0, bytes.length, ','))
        || (cell.indexOf(',') > 0 && Patterns.GROUPED_POINT.matcher(cell).matches())
        || (cell.indexOf('.') > 0 && Patterns.GROUPED_COMMA.matcher(cell).matches());
  }

  /** Whether a cell is a number that can only be in this notation. */
  boolean isShownBy(String cell) {
    int mark = cell.lastIndexOf(this == POINT ? '.' : ',');
    return mark > cell.lastIndexOf(this == POINT ? ',' : '.')
        && mark == cell.indexOf(cell.charAt(mark))
        && isNumber(cell)
        && !Patterns.AMBIGUOUS.matcher(cell).matches();
  }

  private static double withComma(byte[] bytes, int from, int to) {
    int mark = Bytes.indexOfEither(bytes, from, to, ',', '.');
    if (mark == to) {
      return Numbers.parse(bytes, from, to);
    }
    return bytes[mark] == ',' ? Numbers.parseAny(bytes, from, to, ',') : Double.NaN;
  }

  private double readUnusual(byte[] bytes, int from, int to) {
    if (Missing.isNumber(bytes, from, to) || Bytes.skipBlanks(bytes, from, to) == to) {
      return Double.NaN;
    }
    String cell = to - from <= MAX_GROUPED_BYTES ? Bytes.text(bytes, from, to) : "";
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return cell.equalsIgnoreCase("true") ? 1 : 0;
    }
    if (this == POINT && Patterns.GROUPED_POINT.matcher(cell).matches()) {
      return Double.parseDouble(cell.replace(",", ""));
    }
    if (this == COMMA && Patterns.GROUPED_COMMA.matcher(cell).matches()) {
      return Double.parseDouble(cell.replace(".", "").replace(',', '.'));
    }
    throw BadRecord.value(bytes, from, to, problem(cell));
  }

  private String problem(String cell) {
    if (Patterns.AMBIGUOUS.matcher(cell).matches()) {
      return "could be a fraction or thousands; write numbers without thousands separators, and"
          + " with a decimal point";
    }
    if (isNumber(cell)) {
      return this == POINT
          ? "has a comma, but numbers here have a decimal point"
          : "has a point, but numbers here have a decimal comma";
    }
    return "is not a number";
  }
}
