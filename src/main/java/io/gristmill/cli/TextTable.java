package io.gristmill.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns for a terminal: names on the left, and figures aligned to the right. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  TextTable(String... headings) {
    widths = new int[headings.length];
    add(headings);
  }

  /** Users' text without the control characters that would steer a terminal. */
  static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  /** Adds a row, which may be short or empty. */
  void add(String... cells) {
    rows.add(Arrays.stream(cells).map(TextTable::printable).toList());
    for (int column = 0; column < cells.length; column++) {
      widths[column] = Math.max(widths[column], cells[column].length());
    }
  }

  void print(PrintWriter out) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.append(column == 0 ? row.get(column) + padding : "  " + padding + row.get(column));
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
