package io.gristmill.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Pearson's test, on pairs of negatives. Each pair of values is equally likely only if both
 * negatives are uniform and the two are independent.
 */
class NegativesTest {
  private static final int SAMPLES = 100_000;

  /** A full tree of branch 3 whose ids are its codes. Leaf 20 lies below node 6. */
  private static final TreeIndex TREE = fullTree();

  private static final Draw LEAF = new Draw(1, 13, 27, 20);
  private static final Draw SECOND_LEAF = new Draw(2, 13, 27, 20);
  private static final Draw INNER = new Draw(4, 4, 9, 6);

  /** A place in the sample, with its level's first id and size, and the positive there. */
  private record Draw(int place, int firstId, int levelSize, int positive) {
    /** Each sample's negative, as its rank among the level's other nodes. */
    int[] ranks(long seed, long firstIdentity) {
      BatchSampler sampler =
          new BatchSampler(TREE, new SamplerSettings(List.of(1, 2), 2, false, seed));
      long[] targets = new long[SAMPLES];
      Arrays.fill(targets, 20);
      long[] identities = LongStream.range(firstIdentity, firstIdentity + SAMPLES).toArray();
      sampler.sample(SAMPLES, targets, identities, new int[SAMPLES + 1], new long[0]);
      int[] ids = new int[SAMPLES];
      Arrays.setAll(ids, i -> (int) sampler.nodes()[sampler.nodeOffsets()[i] + place]);
      assertThat(Arrays.stream(ids).distinct().toArray())
          .doesNotContain(positive)
          .hasSize(levelSize - 1);
      return Arrays.stream(ids).map(id -> id - firstId - (id > positive ? 1 : 0)).toArray();
    }
  }

  @Test
  void eachLevelIsUniform() {
    assertUniform(LEAF.ranks(0, 0), 26, new int[SAMPLES], 1);
    assertUniform(INNER.ranks(1, 0), 8, new int[SAMPLES], 1);
  }

  @Test
  void drawsOnOneLevelAreIndependent() {
    assertUniform(LEAF.ranks(1, 0), 26, SECOND_LEAF.ranks(1, 0), 26);
  }

  @Test
  void levelsAreIndependent() {
    assertUniform(LEAF.ranks(1, 0), 26, INNER.ranks(1, 0), 8);
    assertUniform(SECOND_LEAF.ranks(1, 0), 26, INNER.ranks(1, 0), 8);
  }

  @Test
  void successiveSamplesAreIndependent() {
    assertUniform(LEAF.ranks(1, 0), 26, LEAF.ranks(1, 1), 26);
    assertUniform(SECOND_LEAF.ranks(1, 0), 26, LEAF.ranks(1, 1), 26);
    assertUniform(LEAF.ranks(1, 0), 26, INNER.ranks(1, 1), 8);
  }

  @Test
  void successiveSeedsAreIndependent() {
    assertUniform(LEAF.ranks(1, 0), 26, LEAF.ranks(2, 0), 26);
    assertUniform(LEAF.ranks(1, 1), 26, LEAF.ranks(2, 0), 26);
  }

  /** With f degrees of freedom the statistic has mean f and variance 2f; this allows 4 sigma. */
  private static void assertUniform(int[] first, int firstValues, int[] second, int secondValues) {
    int[] cells = new int[firstValues * secondValues];
    for (int i = 0; i < SAMPLES; i++) {
      cells[first[i] * secondValues + second[i]]++;
    }
    double expected = (double) SAMPLES / cells.length;
    double statistic =
        Arrays.stream(cells).mapToDouble(n -> (n - expected) * (n - expected) / expected).sum();
    int freedom = cells.length - 1;
    assertThat(Math.abs(statistic - freedom)).isLessThan(4 * Math.sqrt(2.0 * freedom));
  }

  private static TreeIndex fullTree() {
    TreeFile file = new TreeFile();
    for (int code = 0; code < 40; code++) {
      file.node(code, code, code >= 13, 1, "");
    }
    return file.meta(4, 3).read();
  }
}
