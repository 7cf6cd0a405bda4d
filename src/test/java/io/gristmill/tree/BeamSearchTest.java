package io.gristmill.tree;

import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.tree.BeamSearch.Hit;
import io.gristmill.tree.RandomTree.Linked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BeamSearchTest {
  /** If a node scores as the best leaf below it, a beam of k finds exactly the best k leaves. */
  @ParameterizedTest
  @MethodSource("io.gristmill.tree.TreeIndexTest#branches")
  void findsTheBestLeavesOfAMaxHeap(int branch) {
    RandomTree tree = new RandomTree(branch, branch);
    Random random = new Random(branch);
    Map<Long, Float> heap = new HashMap<>();
    for (Linked leaf : tree.leaves()) {
      float score = (float) random.nextGaussian();
      leaf.ids().forEach(id -> heap.merge(id, score, Math::max));
    }
    List<Long> best =
        tree.leaves().stream()
            .map(Linked::id)
            .sorted(comparingDouble(id -> -heap.get(id)))
            .toList();

    for (int k : new int[] {1, 3, 10_000}) {
      List<Integer> levels = new ArrayList<>();
      NodeScorer scorer =
          (level, ids, scores) -> {
            levels.add(level);
            assertThat(ids.length).isLessThanOrEqualTo(k * branch);
            for (int i = 0; i < ids.length; i++) {
              scores[i] = heap.get(ids[i]);
            }
          };
      assertThat(new BeamSearch(tree.index, k).top(k, scorer).stream().map(Hit::nodeId))
          .isEqualTo(best.subList(0, Math.min(k, best.size())));
      assertThat(levels).isSorted().doesNotHaveDuplicates().endsWith(tree.height - 1);
    }
  }

  @Test
  void aNodeWithoutChildrenDoesNotFillTheBeam() {
    TreeIndex tree =
        new TreeFile().inner(0, 9).inner(1, 8).inner(2, 7).leaf(5, 1).meta(3, 2).read();

    assertThat(new BeamSearch(tree, 1).top(1, scoring(Map.of(8L, 5f, 7L, 0f, 1L, 2f))))
        .containsExactly(new Hit("1", 1, 2));
  }

  @Test
  void notANumberComesLastAndTiesGoByCode() {
    TreeIndex tree = TreeFile.threeLeaves().leaf(6, 4).meta(3, 2).read();
    Map<Long, Float> scores = Map.of(1L, Float.NaN, 2L, -0f, 3L, 0f, 4L, Float.NEGATIVE_INFINITY);

    assertThat(new BeamSearch(tree, 4).top(4, scoring(scores)))
        .extracting(Hit::item)
        .containsExactly("2", "3", "4", "1");
  }

  private static NodeScorer scoring(Map<Long, Float> given) {
    return (level, ids, scores) -> {
      for (int i = 0; i < ids.length; i++) {
        scores[i] = given.get(ids[i]);
      }
    };
  }
}
