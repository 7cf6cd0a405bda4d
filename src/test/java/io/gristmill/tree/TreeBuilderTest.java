package io.gristmill.tree;

import static io.gristmill.tree.Catalogues.allIds;
import static io.gristmill.tree.Catalogues.ancestorId;
import static io.gristmill.tree.Catalogues.clustered;
import static io.gristmill.tree.Catalogues.idsByItem;
import static io.gristmill.tree.Catalogues.leafId;
import static io.gristmill.tree.Catalogues.reloaded;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TreeBuilderTest {
  @ParameterizedTest
  @MethodSource("io.gristmill.tree.TreeIndexTest#branches")
  void treesAreLowBalancedAndDenselyNumbered(int branch) {
    for (int items : new int[] {1, 2, branch, branch + 1, branch * branch, 301}) {
      TreeIndex tree = reloaded(new TreeBuilder().branch(branch).build(clustered(items, 5)));

      assertThat(idsByItem(tree)).hasSize(items);
      assertThat(allIds(tree))
          .isEqualTo(LongStream.rangeClosed(1, tree.nodeCount()).boxed().toList());
      assertThat(Math.pow(branch, tree.height() - 2)).isLessThan(Math.max(items, 2));
      for (int level = 0; level < tree.height() - 1; level++) {
        IntSummaryStatistics sizes =
            Arrays.stream(tree.layerCodes(level))
                .mapToInt(code -> tree.childrenCodes(code, tree.height() - 1).length)
                .summaryStatistics();
        assertThat(sizes.getMax() - sizes.getMin()).isLessThanOrEqualTo(1);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.gristmill.tree.TreeIndexTest#branches")
  void eachPlantedClusterGetsASubtree(int branch) {
    TreeIndex tree = new TreeBuilder().branch(branch).build(clustered(60 * branch, branch));

    for (int item = branch; item < 60 * branch; item++) {
      assertThat(ancestorId(tree, item, 1)).isEqualTo(ancestorId(tree, item % branch, 1));
    }
  }

  @Test
  void theSeedDecidesTheTreeAndTheThreadsDoNot() {
    Embeddings items = clustered(9000, 7);
    byte[] tree = TreeFile.bytesOf(new TreeBuilder().seed(1).build(items));
    ForkJoinPool pool = new ForkJoinPool(5);

    TreeIndex again = pool.submit(() -> new TreeBuilder().seed(1).build(items)).join();
    pool.shutdown();

    assertThat(TreeFile.bytesOf(again)).isEqualTo(tree);
    assertThat(TreeFile.bytesOf(new TreeBuilder().seed(2).build(items))).isNotEqualTo(tree);
  }

  @Test
  void identicalVectorsStillBalance() {
    Embeddings same = new Embeddings(2);
    IntStream.range(0, 1000).forEach(i -> same.add("item-" + i, new float[] {1e9f, 0}));

    assertThat(new TreeBuilder().branch(3).build(same).levelSizes())
        .containsExactly(1, 3, 9, 27, 81, 243, 729, 1000);
  }

  @Test
  void categoriesSortAsNumbersAndThenAsText() {
    Categories items = new Categories();
    items.add("d", "apples");
    items.add("12", "10");
    items.add("a", "9");
    items.add("3", "10");

    assertThat(items.add("a", "9")).isTrue();
    assertThat(items.add("a", "pears")).isFalse();
    assertThat(new TreeBuilder().build(items).leaves())
        .extracting(Node::itemName)
        .containsExactly("d", "12", "3", "a");
  }

  @Test
  void rebuildingTheSameCatalogueChangesNothing() {
    TreeIndex first = new TreeBuilder().branch(3).build(clustered(500, 4));

    TreeIndex second = new TreeBuilder().previous(first).build(clustered(500, 4));

    assertThat(TreeFile.bytesOf(second)).isEqualTo(TreeFile.bytesOf(first));
  }

  @Test
  void innerNodesFollowTheirItemsWhenTheTreeIsReorderedOrChangesHeight() {
    TreeIndex first = new TreeBuilder().branch(4).build(clustered(240, 4));

    for (int items : new int[] {40, 240, 1200}) {
      TreeIndex next = new TreeBuilder().previous(first).seed(items).build(clustered(items, 4));
      for (int item = 0; item < 40; item++) {
        assertThat(leafId(next, item)).isEqualTo(leafId(first, item));
        assertThat(ancestorId(next, item, 1)).isEqualTo(ancestorId(first, item, 1));
      }
      assertThat(next.largestId())
          .isLessThanOrEqualTo(Math.max(first.nodeCount(), next.nodeCount()));
    }
  }

  @Test
  void aRemovedItemsIdIsNeverUsedAgain() {
    TreeIndex tree = new TreeBuilder().build(clustered(50, 3));
    Set<Long> retired = new HashSet<>();
    for (int items : new int[] {70, 20, 20, 90, 1, 64}) {
      Embeddings today = clustered(items, 3);
      TreeIndex next =
          reloaded(new TreeBuilder().previous(tree).branch(2 + items % 3).build(today));

      for (int item = items; item < tree.leafCount(); item++) {
        retired.add(leafId(tree, item));
      }
      assertThat(allIds(next)).noneMatch(retired::contains);
      assertThat(leafId(next, 0)).isEqualTo(leafId(tree, 0));
      tree = next;
    }
  }

  @Test
  void takesOverPaddlesIdsExceptZero() {
    TreeIndex paddles =
        new TreeFile()
            .inner(0, 0)
            .inner(1, 11)
            .inner(2, 12)
            .leaf(3, 1)
            .leaf(4, 2)
            .leaf(5, 3)
            .meta(3, 2)
            .read();
    Categories items = new Categories();
    List.of("1", "2").forEach(item -> items.add(item, "a"));
    List.of("3", "12").forEach(item -> items.add(item, "b"));

    TreeIndex tree = new TreeBuilder().previous(paddles).build(items);

    assertThat(tree.leaves()).extracting(Node::itemName).containsExactly("12", "3", "2", "1");
    assertThat(allIds(tree)).containsExactly(13L, 12L, 11L, 14L, 3L, 2L, 1L);
  }
}
