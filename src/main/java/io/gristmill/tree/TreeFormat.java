package io.gristmill.tree;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.regex.Pattern;

/**
 * Paddle's tree file: records, each a little-endian int32 length and then a {@code KVItem}.
 *
 * <pre>
 * KVItem     1 key, 2 value
 * IndexNode  1 id, 2 is_leaf, 3 probability, 4 item_name    under the key of its code, in decimal
 * TreeMeta   1 height, 2 branch                             under the key .tree_meta
 *            1001 format_version, 1002 last_used_id         ours: Paddle skips unknown fields
 * </pre>
 *
 * The constants are protobuf tags: a field's number and its wire type.
 */
final class TreeFormat {
  static final int CURRENT_VERSION = 1;
  static final int MAX_RECORD_BYTES = 1 << 20;
  static final byte[] META_KEY = ".tree_meta".getBytes(US_ASCII);

  /** A short length, the key's tag, the key's length, the key, and the value's tag. */
  static final Pattern FIRST_RECORD =
      Pattern.compile("(?s)..\\x00\\x00\\x0a.([0-9]+|\\.tree_meta)\\x12");

  static final int KEY = 1 << 3 | WIRETYPE_LENGTH_DELIMITED;
  static final int VALUE = 2 << 3 | WIRETYPE_LENGTH_DELIMITED;

  static final int ID = 1 << 3 | WIRETYPE_VARINT;
  static final int IS_LEAF = 2 << 3 | WIRETYPE_VARINT;
  static final int PROBABILITY = 3 << 3 | WIRETYPE_FIXED32;
  static final int ITEM_NAME = 4 << 3 | WIRETYPE_LENGTH_DELIMITED;

  static final int HEIGHT = 1 << 3 | WIRETYPE_VARINT;
  static final int BRANCH = 2 << 3 | WIRETYPE_VARINT;
  static final int FORMAT_VERSION = 1001 << 3 | WIRETYPE_VARINT;
  static final int LAST_USED_ID = 1002 << 3 | WIRETYPE_VARINT;

  private TreeFormat() {}
}
