package io.gristmill.format.dssm;

import io.gristmill.store.LocalFiles;
import io.gristmill.store.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Writes one side of a DSSM data set, in constant memory. The file appears, whole, on {@link
 * #finish}; a writer that is closed without it leaves nothing.
 */
public final class DssmWriter implements Closeable {
  private final Path file;
  private final int dim;
  private final Precision precision;
  private final Spool offsets = new Spool();
  private final Spool data = new Spool();
  private long rows;
  private long entries;

  public DssmWriter(Path file, int dim, Precision precision) throws IOException {
    this.file = file;
    this.dim = dim;
    this.precision = precision;
  }

  /** Adds a row: a value for each index. */
  public void add(int[] indices, double[] values) throws IOException {
    check(indices, values);
    offsets.putLong(data.size());
    data.putInt(indices.length);
    for (double value : values) {
      if (precision == Precision.FLOAT) {
        data.putInt(Float.floatToRawIntBits((float) value));
      } else {
        data.putLong(Double.doubleToRawLongBits(value));
      }
    }
    for (int index : indices) {
      data.putInt(index);
    }
    rows++;
    entries += indices.length;
  }

  private void check(int[] indices, double[] values) {
    if (indices.length != values.length) {
      throw new IllegalArgumentException(
          "row %d has %d indices but %d values".formatted(rows, indices.length, values.length));
    }
    for (int index : indices) {
      if (index < 0 || index >= dim) {
        throw new IllegalArgumentException(
            "row %d has the index %d, outside 0 to %d".formatted(rows, index, dim - 1));
      }
    }
  }

  /** Writes the file, and closes this writer. */
  public void finish() throws IOException {
    byte[] header = new byte[DssmFile.HEADER_BYTES];
    ByteBuffer.wrap(header)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(rows)
        .putInt(dim)
        .putLong(entries);
    LocalFiles.write(
        file,
        out -> {
          out.write(header);
          offsets.read().transferTo(out);
          data.read().transferTo(out);
        });
    close();
  }

  @Override
  public void close() throws IOException {
    try (offsets) {
      data.close();
    }
  }
}
