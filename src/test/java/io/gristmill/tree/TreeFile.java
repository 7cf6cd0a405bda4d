package io.gristmill.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes tree files, sound or not, with protobuf's own encoder and none of the code under test. */
public final class TreeFile {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  /** Root 10; nodes 11 and 12; leaves 1, 2 and 3 at codes 3, 4 and 5. It lacks the meta record. */
  public static TreeFile threeLeaves() {
    return new TreeFile().inner(0, 10).inner(1, 11).inner(2, 12).leaf(3, 1).leaf(4, 2).leaf(5, 3);
  }

  public TreeFile inner(long code, long id) {
    return node(code, id, false, 1, "");
  }

  public TreeFile leaf(long code, long id) {
    return node(code, id, true, 1, "");
  }

  public TreeFile node(long code, long id, boolean leaf, float probability, String name) {
    UnknownFieldSet.Builder node =
        UnknownFieldSet.newBuilder()
            .addField(1, number(id))
            .addField(2, number(leaf ? 1 : 0))
            .addField(3, Field.newBuilder().addFixed32(Float.floatToIntBits(probability)).build());
    if (!name.isEmpty()) {
      node.addField(4, text(name.getBytes(UTF_8)));
    }
    return record(Long.toString(code), node.build().toByteArray());
  }

  public TreeFile meta(int height, int branch) {
    return record(".tree_meta", metaFields(height, branch).build().toByteArray());
  }

  TreeFile meta(int height, int branch, int version) {
    return record(
        ".tree_meta",
        metaFields(height, branch).addField(1001, number(version)).build().toByteArray());
  }

  TreeFile record(String key, byte[] value) {
    byte[] item =
        UnknownFieldSet.newBuilder()
            .addField(1, text(key.getBytes(UTF_8)))
            .addField(2, text(value))
            .build()
            .toByteArray();
    return raw(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(item.length).array())
        .raw(item);
  }

  TreeFile raw(byte[] more) {
    bytes.writeBytes(more);
    return this;
  }

  public byte[] bytes() {
    return bytes.toByteArray();
  }

  public TreeIndex read() {
    return read(bytes());
  }

  public static TreeIndex read(byte[] file) {
    try {
      return TreeIndex.read("test.pb", new ByteArrayInputStream(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytesOf(TreeIndex tree) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      tree.write(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static UnknownFieldSet.Builder metaFields(int height, int branch) {
    return UnknownFieldSet.newBuilder().addField(1, number(height)).addField(2, number(branch));
  }

  private static Field number(long value) {
    return Field.newBuilder().addVarint(value).build();
  }

  private static Field text(byte[] value) {
    return Field.newBuilder().addLengthDelimited(ByteString.copyFrom(value)).build();
  }
}
