package io.gristmill.format;

import io.gristmill.sample.Rows;
import io.gristmill.sample.Schema;
import io.gristmill.sample.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects. Keys that no field names are skipped, and of a repeated key the last holds.
 */
final class JsonReader implements SampleReader {
  private final JsonScanner json = new JsonScanner();
  private final Framing framing = new JsonFraming();
  private final FieldWriter[] writers;
  private final Node root;
  private final boolean[] written;

  JsonReader(Schema schema) {
    writers = FieldWriter.of(schema, Notation.POINT);
    written = new boolean[writers.length];
    root = Node.tree(writers);
  }

  @Override
  public int recordEnd(byte[] bytes, int from, int to) {
    return framing.end(bytes, from, to);
  }

  @Override
  public boolean read(byte[] bytes, int from, int to, Rows rows) {
    if (!holdsSample(bytes, from, to)) {
      return false;
    }
    int open = contentStart(bytes, from, to);
    boolean isObject = bytes[open] == '{';
    json.reset(bytes, isObject ? open : from, isObject ? contentEnd(bytes, open, to) : to);
    Arrays.fill(written, false);
    int row = rows.begin();
    readObject(root, rows, row);
    json.end();
    for (int field = 0; field < writers.length; field++) {
      if (!written[field]) {
        writers[field].missing(rows, row);
      }
    }
    rows.commit();
    return true;
  }

  @Override
  public boolean holdsSample(byte[] bytes, int from, int to) {
    int open = contentStart(bytes, from, to);
    return open < contentEnd(bytes, open, to);
  }

  static int contentStart(byte[] bytes, int from, int to) {
    return Bytes.skipBlanks(bytes, JsonFraming.objectStart(bytes, from, to), to);
  }

  /** Leaves out the comma or bracket after an element of an array. */
  static int contentEnd(byte[] bytes, int from, int to) {
    int end = Bytes.trimEnd(bytes, from, to);
    return end > from && (bytes[end - 1] == ',' || bytes[end - 1] == ']') ? end - 1 : end;
  }

  private void readObject(Node parent, Rows rows, int row) {
    json.beginObject();
    while (json.nextKey()) {
      readValue(parent.child(json.bytes(), json.from(), json.to()), rows, row);
    }
  }

  private void readArray(Node parent, Rows rows, int row) {
    json.beginArray();
    for (int index = 0; json.nextElement(); index++) {
      readValue(parent.element(index), rows, row);
    }
  }

  private void readValue(@Nullable Node node, Rows rows, int row) {
    if (node == null) {
      json.skipValue();
      return;
    }
    int start = json.position();
    for (FieldWriter writer : node.fields) {
      json.rewind(start);
      writer.json(json, rows, row);
      written[writer.column()] = true;
    }
    if (node.children.length > 0) {
      json.rewind(start);
      switch (json.peek()) {
        case OBJECT -> readObject(node, rows, row);
        case ARRAY -> readArray(node, rows, row);
        default -> json.skipValue();
      }
    }
  }

  /**
   * A place in a record that fields are read from, or lie below. A dotted name is reached by every
   * way of cutting it, so "a.b" finds {"a": {"b": 1}} and {"a.b": 1}, and "a.0" finds {"a": [1]}.
   */
  private static final class Node {
    private static final int MAX_ELEMENT_DIGITS = 6;

    private FieldWriter[] fields = {};
    private Node[] children = {};
    private @Nullable Node[] elements = {};
    private @Nullable Words keys;

    static Node tree(FieldWriter[] writers) {
      Node root = new Node();
      Map<String, Node> byPath = new HashMap<>();
      Map<Node, Map<String, Node>> links = new HashMap<>();
      for (FieldWriter writer : writers) {
        String name = writer.field().source();
        Map<Integer, Node> ancestors = new LinkedHashMap<>(Map.of(0, root));
        Node node = root;
        for (int end : cuts(name)) {
          node = byPath.computeIfAbsent(name.substring(0, end), path -> new Node());
          for (Map.Entry<Integer, Node> ancestor : ancestors.entrySet()) {
            links
                .computeIfAbsent(ancestor.getValue(), parent -> new LinkedHashMap<>())
                .put(name.substring(ancestor.getKey(), end), node);
          }
          ancestors.put(end + 1, node);
        }
        node.fields = Arrays.copyOf(node.fields, node.fields.length + 1);
        node.fields[node.fields.length - 1] = writer;
      }
      links.forEach(Node::link);
      return root;
    }

    private static List<Integer> cuts(String name) {
      List<Integer> cuts = new ArrayList<>();
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        cuts.add(dot);
      }
      cuts.add(name.length());
      return cuts;
    }

    private void link(Map<String, Node> below) {
      keys = Words.of(below.keySet());
      children = below.values().toArray(new Node[0]);
      below.forEach(
          (key, child) -> {
            if (!key.isEmpty()
                && key.length() <= MAX_ELEMENT_DIGITS
                && key.chars().allMatch(c -> c >= '0' && c <= '9')) {
              int index = Integer.parseInt(key);
              if (index >= elements.length) {
                elements = Arrays.copyOf(elements, 2 * index + 1);
              }
              elements[index] = child;
            }
          });
    }

    @Nullable Node child(byte[] bytes, int from, int to) {
      int index = keys == null ? -1 : keys.find(bytes, from, to);
      return index < 0 ? null : children[index];
    }

    @Nullable Node element(int index) {
      return index < elements.length ? elements[index] : null;
    }
  }
}
