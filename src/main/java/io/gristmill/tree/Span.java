package io.gristmill.tree;

/** A run of indices, such as the arranged items below one node of a balanced tree. */
record Span(int from, int size) {
  int end() {
    return from + size;
  }

  /** How many children a node with these items has. */
  int parts(int branch) {
    return Math.min(branch, size);
  }

  /** The items of children {@code first} to {@code end - 1}, whose sizes differ by at most one. */
  Span children(int first, int end, int parts) {
    int start = (int) ((long) size * first / parts);
    return new Span(from + start, (int) ((long) size * end / parts) - start);
  }

  Span child(int index, int parts) {
    return children(index, index + 1, parts);
  }
}
