package io.gristmill.sample;

/** What a field means to a trainer. A schema has at most one field of each role but the last. */
public enum Role {
  LABEL,
  WEIGHT,
  GROUP,
  ID,
  FEATURE
}
