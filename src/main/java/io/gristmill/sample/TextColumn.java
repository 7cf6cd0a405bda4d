package io.gristmill.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * One UTF-8 text a row, empty where it is missing. Row r is {@code bytes[offsets[r], offsets[r +
 * 1])}, and eight bytes can always be read from the start of a row.
 */
public final class TextColumn extends ListColumn {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private byte[] bytes = new byte[Long.BYTES];

  TextColumn() {}

  public void set(int row, byte[] source, int from, int to) {
    int start = offsets[row];
    int end = start + (to - from);
    if (end + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, grown(end));
    }
    if (to - from <= Long.BYTES && from <= source.length - Long.BYTES) {
      // One word costs far less than a call to copy, and the next row overwrites the excess.
      WORDS.set(bytes, start, (long) WORDS.get(source, from));
    } else {
      System.arraycopy(source, from, bytes, start, to - from);
    }
    offsets[row + 1] = end;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** The row as a string, for use off the hot path. */
  public String text(int row) {
    return new String(bytes, offsets[row], offsets[row + 1] - offsets[row], UTF_8);
  }

  @Override
  void copy(int first, Column from, int[] fromRows, int count) {
    TextColumn source = (TextColumn) from;
    for (int i = 0; i < count; i++) {
      set(first + i, source.bytes, source.offsets[fromRows[i]], source.offsets[fromRows[i] + 1]);
    }
  }
}
