package io.gristmill.binning;

/** How a {@link FeatureGroup} stores its rows. */
public enum Storage {
  /** One column for all the features, with 4, 8, 16 or 32 bits for every row. */
  DENSE,
  /** One column for all the features, which lists only the rows that hold something. */
  SPARSE,
  /** A column for each feature, sparse if its most frequent bin holds 70% of the sample. */
  MULTI_VALUE
}
