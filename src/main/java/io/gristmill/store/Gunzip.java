package io.gristmill.store;

import io.gristmill.DataException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Unpacks gzip, and names the file if it is damaged, so that no reader has to. */
final class Gunzip extends GZIPInputStream {
  private final String name;

  private Gunzip(String name, InputStream packed, int bufferBytes) throws IOException {
    super(packed, bufferBytes);
    this.name = name;
  }

  static InputStream open(String name, InputStream packed, int bufferBytes) throws IOException {
    try {
      return new Gunzip(name, packed, bufferBytes);
    } catch (EOFException | ZipException e) {
      packed.close();
      throw new DataException(name + " is not a whole gzip file; pack it again, or rename it", e);
    }
  }

  @Override
  public int read(byte[] target, int at, int length) throws IOException {
    try {
      return super.read(target, at, length);
    } catch (EOFException | ZipException e) {
      throw new DataException(name + " is damaged or cut short; copy or pack it again", e);
    }
  }
}
