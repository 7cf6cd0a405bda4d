package io.gristmill.format.dssm;

/** The type of a DSSM file's values, which the file itself does not record. */
public enum Precision {
  FLOAT(Float.BYTES),
  DOUBLE(Double.BYTES);

  final int valueBytes;

  Precision(int valueBytes) {
    this.valueBytes = valueBytes;
  }

  /** The size of a row with this many entries. */
  long rowBytes(int entries) {
    return Integer.BYTES + (long) entries * (valueBytes + Integer.BYTES);
  }
}
