package io.gristmill.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the first rows of a table show: its separator, title, header and decimal mark. */
final class TableHead {
  /** In order of preference: a tab or a semicolon is seldom text, and a comma may be decimal. */
  static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|', ' ');

  private static final int MAX_ROWS = 200;
  private static final int MAX_CELLS = 20_000;
  private static final int MAX_TITLE_ROWS = 20;

  /** A row that is not empty, and the number of its record. */
  private record Row(int record, List<String> cells, boolean comment) {
    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  private final char separator;
  private final Block block;
  private final List<Row> rows = new ArrayList<>();
  private int width;
  private int rowsOfWidth;
  private int header = -1;
  private int firstData;

  private TableHead(BlockStream stream, char separator) {
    this.separator = separator;
    this.block = stream.peek(new RowFraming(separator, 0), MAX_ROWS);
    Cells cells = new Cells(separator);
    Map<Integer, Integer> widths = new HashMap<>();
    for (int record = 0, seen = 0; record < block.size(); record++) {
      if (seen > MAX_CELLS && rows.size() > 5) {
        break;
      }
      try {
        cells.split(block.bytes(), block.start(record), block.end(record));
      } catch (BadRecord reportedWhenRead) {
        continue;
      }
      if (!cells.isEmptyFrom(0)) {
        seen += cells.size();
        rows.add(new Row(record, cells.texts(), cells.isComment()));
        int count = widths.getOrDefault(cells.size(), 0) + 1;
        widths.put(cells.size(), count);
        if (count >= rowsOfWidth) {
          rowsOfWidth = count;
          width = cells.size();
        }
      }
    }
  }

  /**
   * Looks at a table, and moves the stream past its title and header.
   *
   * @param given the usual separator, and the columns if the user has listed them
   * @param expected names that a header is likely to hold
   * @param needsNames whether a first row of words is a header even if the rest are words too
   */
  static TableHead read(
      BlockStream stream, Layout given, List<String> expected, boolean needsNames) {
    List<String> known = given.columns().isEmpty() ? expected : given.columns();
    Set<String> names = new HashSet<>();
    known.forEach(name -> names.add(Header.fold(name)));
    TableHead best = null;
    double bestScore = -1;
    for (char separator : candidates(stream, given.separator())) {
      TableHead head = new TableHead(stream, separator);
      double score = head.score(given, names);
      if (score > bestScore) {
        best = head;
        bestScore = score;
      }
    }
    TableHead head = best != null ? best : new TableHead(stream, given.separator());
    head.findHeader(names, given.columns().size(), needsNames);
    stream.skip(head.block, head.firstRecord());
    return head;
  }

  boolean hasHeader() {
    return header >= 0;
  }

  /** The layout as given, with what the table itself says. */
  Layout layout(Layout given) {
    return given
        .withSeparator(separator)
        .withColumns(columns(given.columns()))
        .withDecimalComma(
            given.decimalComma() || (shows(Notation.COMMA) && !shows(Notation.POINT)));
  }

  private static List<Character> candidates(BlockStream stream, char usual) {
    Block lines = stream.peek(new Framing(), MAX_ROWS);
    int end = lines.start(lines.size());
    List<Character> candidates = new ArrayList<>();
    for (char separator : SEPARATORS.contains(usual) ? SEPARATORS : List.of(usual)) {
      if (separator == usual || Bytes.indexOf(lines.bytes(), 0, end, separator) < end) {
        candidates.add(separator);
      }
    }
    return candidates;
  }

  /** How well this separator explains the rows. Known names count most, then an even width. */
  private double score(Layout given, Set<String> names) {
    int named = 0;
    for (Row row : rows.subList(0, Math.min(rows.size(), MAX_TITLE_ROWS))) {
      named = Math.max(named, matches(row, names));
    }
    boolean usual = separator == given.separator();
    double fit = named + (width == given.columns().size() ? 2 : 0);
    long divided = rows.stream().filter(row -> row.cells().size() > 1).count();
    if (2 * divided <= rows.size() || (separator == ' ' && !usual && !isMostlyNumbers())) {
      return fit + (usual ? 0.1 : 0);
    }
    boolean headed = rows.get(0).cells().size() == width;
    return fit
        + 0.2
        + 0.5 * rowsOfWidth / rows.size()
        + (headed ? 0.05 : 0)
        - (separator == ' ' ? 0.2 : 0);
  }

  private boolean isMostlyNumbers() {
    List<String> cells = rows.get(rows.size() - 1).cells();
    return 2 * cells.stream().filter(Notation::isNumber).count() >= cells.size();
  }

  private static int matches(Row row, Set<String> names) {
    return names.isEmpty()
        ? 0
        : (int)
            headerCells(row).stream().map(Header::fold).distinct().filter(names::contains).count();
  }

  private void findHeader(Set<String> names, int listed, boolean needsNames) {
    int most = listed / 2;
    for (int row = 0; row < Math.min(rows.size(), MAX_TITLE_ROWS); row++) {
      int matches = matches(rows.get(row), names);
      if (matches > most && (listed > 0 || couldBeHeader(row))) {
        most = matches;
        header = row;
      }
      if (!isWords(rows.get(row))
          && rows.get(row).cells().size() >= width
          && !isTitle(rows.get(row))) {
        break;
      }
    }
    int first = 0;
    while (first < Math.min(rows.size() - 1, MAX_TITLE_ROWS) && isTitle(rows.get(first))) {
      first++;
    }
    if (header < 0
        && first < rows.size()
        && looksLikeHeader(first, needsNames && listed == 0, listed == 0)) {
      header = first;
    }
    if (header >= 0) {
      firstData = header + 1;
      return;
    }
    // With no header to mark the start, a short row may be damaged data, which must be reported.
    while (firstData < first
        && (rows.get(firstData).comment() || (listed == 0 && rows.get(firstData).filled() == 1))) {
      firstData++;
    }
  }

  private boolean couldBeHeader(int row) {
    return rows.get(row).filled() > 1 || width <= 2;
  }

  private boolean isTitle(Row row) {
    boolean narrow = row.cells().size() < width && row.filled() < width;
    if (row.comment()) {
      return row.cells().size() != width || row.filled() == 1;
    }
    String first = row.cells().get(0);
    boolean padded = width > 1 && row.filled() <= (width > 4 ? 2 : 1) && !first.isEmpty();
    return (narrow || padded) && !isValue(first);
  }

  private boolean looksLikeHeader(int candidate, boolean wordsSuffice, boolean mayGuess) {
    List<String> cells = rows.get(candidate).cells();
    boolean words = isWords(rows.get(candidate));
    int evidence = 0;
    int against = 0;
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      List<String> below = column(column, candidate + 1);
      if (Notation.isNumber(cell)) {
        against++;
      } else if (!isValue(cell) && mostly(below, TableHead::isValue)) {
        evidence++;
      } else if (words && below.contains(cell)) {
        against++;
      } else if (words && mayGuess && !hasDigit(cell) && mostly(below, TableHead::hasDigit)) {
        evidence++;
      }
    }
    return evidence > against || (words && wordsSuffice) || isNumberedHeader(cells);
  }

  /** As pandas writes columns that have no names: id,0,1,2. */
  private static boolean isNumberedHeader(List<String> cells) {
    for (int column = 1; column < cells.size(); column++) {
      if (!cells.get(column).equals(Integer.toString(column - 1))) {
        return false;
      }
    }
    return cells.size() > 2 && !Notation.isNumber(cells.get(0));
  }

  private List<String> columns(List<String> listed) {
    List<String> names = new ArrayList<>(header < 0 ? List.of() : headerCells(rows.get(header)));
    while (!names.isEmpty()
        && names.get(names.size() - 1).isEmpty()
        && column(names.size() - 1, firstData).isEmpty()) {
      names.remove(names.size() - 1);
    }
    if (!listed.isEmpty()) {
      Header own = new Header(names);
      return listed.stream().allMatch(name -> own.indexOf(name) >= 0) ? names : listed;
    }
    for (int column = 0; column < (header < 0 ? width : names.size()); column++) {
      if (column == names.size()) {
        names.add("column " + (column + 1));
      } else if (names.get(column).isEmpty()) {
        names.set(column, "column " + (column + 1));
      }
    }
    return names;
  }

  /** NumPy writes its header as a comment. */
  private static List<String> headerCells(Row row) {
    List<String> cells = new ArrayList<>(row.cells());
    if (cells.get(0).startsWith("# ")) {
      cells.set(0, cells.get(0).substring(2));
    }
    return cells;
  }

  private int firstRecord() {
    return firstData == 0 ? 0 : rows.get(firstData - 1).record() + 1;
  }

  /** Whether some column of numbers can only be in a notation. */
  private boolean shows(Notation notation) {
    for (int column = 0; column < width; column++) {
      List<String> cells = column(column, firstData);
      if (cells.stream().anyMatch(cell -> notation.isShownBy(cell) && Notation.isNumber(cell))
          && mostly(cells, TableHead::isValue)) {
        return true;
      }
    }
    return false;
  }

  /** The cells of a column that are not empty, from a row on. */
  private List<String> column(int column, int firstRow) {
    List<String> cells = new ArrayList<>();
    for (Row row : rows.subList(firstRow, rows.size())) {
      if (column < row.cells().size() && !row.cells().get(column).isEmpty()) {
        cells.add(row.cells().get(column));
      }
    }
    return cells;
  }

  private static boolean mostly(List<String> cells, Predicate<String> test) {
    return !cells.isEmpty() && 4 * cells.stream().filter(test).count() >= 3L * cells.size();
  }

  private static boolean isWords(Row row) {
    return row.cells().stream().noneMatch(Notation::isNumber);
  }

  private static boolean hasDigit(String cell) {
    return cell.chars().anyMatch(Character::isDigit);
  }

  /** Whether a column of numbers could hold this cell. */
  private static boolean isValue(String cell) {
    byte[] bytes = cell.getBytes(UTF_8);
    return Notation.isNumber(cell)
        || Missing.isNumber(bytes, 0, bytes.length)
        || cell.equalsIgnoreCase("true")
        || cell.equalsIgnoreCase("false");
  }
}
