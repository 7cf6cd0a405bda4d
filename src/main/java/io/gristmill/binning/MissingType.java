package io.gristmill.binning;

/** Which bin a split treats as missing. */
public enum MissingType {
  /** None does, and NaN counts as zero. */
  NONE,
  /** The bin of zero, which NaN shares. */
  ZERO,
  /** The last bin of a numerical feature, which holds only NaN; bin 0 of a categorical one. */
  NAN
}
