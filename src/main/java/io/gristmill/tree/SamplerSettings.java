package io.gristmill.tree;

import io.gristmill.SettingsException;
import java.io.Serializable;
import java.util.List;

/**
 * How to sample a tree.
 *
 * @param negatives how many to draw on level {@code start + i}. A missing entry means 1, and
 *     entries past the leaves are ignored, so that one list serves a tree that grows
 * @param start the highest level to sample; the root's is 0
 * @param hierarchy whether a history is also given by its items' ancestors on each level
 * @param seed with a sample's identity and the level, this decides the negatives
 */
public record SamplerSettings(List<Integer> negatives, int start, boolean hierarchy, long seed)
    implements Serializable {
  /** Paddle's limit too. */
  public static final int MAX_NEGATIVES = 65_535;

  public SamplerSettings {
    negatives = List.copyOf(negatives);
    if (start < 1) {
      throw new SettingsException(
          "the start level is " + start + ", but must be at least 1: level 0 holds only the root");
    }
    for (int count : negatives) {
      if (count < 0 || count > MAX_NEGATIVES) {
        throw new SettingsException(
            "a level can have 0 to %d negatives, not %d".formatted(MAX_NEGATIVES, count));
      }
    }
  }

  /** Throws a {@link SettingsException} unless these settings can sample that tree. */
  void check(TreeIndex tree) {
    if (start >= tree.height()) {
      throw new SettingsException(
          "the start level is %d, but the tree ends with its leaves on level %d; lower it"
              .formatted(start, tree.height() - 1));
    }
  }
}
