package io.gristmill.format.arrow;

import java.util.Locale;

/** The Arrow value types that batches hold. */
public enum ArrowType {
  INT8(1),
  INT32(4),
  INT64(8),
  UINT8(1),
  UINT16(2),
  UINT32(4),
  FLOAT32(4),
  FLOAT64(8);

  private final int bytes;

  ArrowType(int bytes) {
    this.bytes = bytes;
  }

  /** The narrowest unsigned type that holds 0 to {@code count - 1}. */
  public static ArrowType unsigned(int count) {
    return count <= 1 << 8 ? UINT8 : count <= 1 << 16 ? UINT16 : UINT32;
  }

  public int bytes() {
    return bytes;
  }

  boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64;
  }

  boolean isSigned() {
    return this != UINT8 && this != UINT16 && this != UINT32;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
