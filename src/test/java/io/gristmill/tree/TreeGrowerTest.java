package io.gristmill.tree;

import static io.gristmill.tree.Catalogues.allIds;
import static io.gristmill.tree.Catalogues.ancestorId;
import static io.gristmill.tree.Catalogues.clustered;
import static io.gristmill.tree.Catalogues.idsByItem;
import static io.gristmill.tree.Catalogues.leafId;
import static io.gristmill.tree.Catalogues.reloaded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import io.gristmill.tree.RandomTree.Linked;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TreeGrowerTest {
  @ParameterizedTest
  @CsvSource({"160, 180, 5", "256, 257, 6", "64, 1100, 7", "4, 4, 2"})
  void newItemsJoinTheirClustersAndNothingElseMoves(int before, int after, int height) {
    TreeIndex old = new TreeBuilder().branch(4).build(clustered(before, 4));

    TreeIndex grown = reloaded(TreeGrower.add(old, clustered(after, 4)));

    assertThat(grown.height()).isEqualTo(height);
    assertThat(idsByItem(grown)).hasSize(after).containsAllEntriesOf(idsByItem(old));
    assertThat(grown.largestId()).isEqualTo(grown.nodeCount());
    for (int item = 0; item < after; item++) {
      assertThat(ancestorId(grown, item, 1)).isEqualTo(ancestorId(old, item % 4, 1));
      for (int level = 0; item < before && level < old.height() - 1; level++) {
        assertThat(ancestorId(grown, item, level)).isEqualTo(ancestorId(old, item, level));
      }
    }
  }

  @Test
  void growsWhenItsRoomIsInTheWrongPlace() {
    TreeIndex old = new TreeBuilder().branch(4).build(clustered(240, 4));
    IntStream twelveOfOneCluster = IntStream.range(60, 72).map(i -> 4 * i);

    TreeIndex grown =
        TreeGrower.add(
            old, clustered(IntStream.concat(IntStream.range(0, 240), twelveOfOneCluster), 4));

    assertThat(grown.height()).isEqualTo(old.height() + 1);
    assertThat(IntStream.range(60, 72).mapToObj(i -> ancestorId(grown, 4 * i, 1)))
        .containsOnly(ancestorId(old, 0, 1));
  }

  @ParameterizedTest
  @MethodSource("io.gristmill.tree.TreeIndexTest#branches")
  void fillsTreesWithMissingSubtrees(int branch) {
    RandomTree old = new RandomTree(branch, branch);
    Categories items = new Categories();
    old.leaves().forEach(leaf -> items.add(Long.toUnsignedString(leaf.id()), "c" + leaf.code()));
    IntStream.range(0, 200).forEach(i -> items.add(Catalogues.name(i), "c" + i));

    TreeIndex grown = reloaded(TreeGrower.add(old.index, items));

    assertThat(grown.leafCount()).isEqualTo(items.size());
    for (Linked leaf : old.leaves()) {
      assertThat(grown.leafOfItem(leaf.id()).map(Node::id)).contains(leaf.id());
      assertThat(grown.ancestorCode(leaf.id(), leaf.level())).isEqualTo(leaf.code());
    }
  }

  @Test
  void anItemJoinsItsCategory() {
    Categories items = new Categories();
    IntStream.range(0, 20).forEach(i -> items.add(Catalogues.name(i), "c" + i % 4));
    TreeIndex old = new TreeBuilder().build(items);
    IntStream.range(20, 28).forEach(i -> items.add(Catalogues.name(i), "c" + i % 4));

    TreeIndex grown = TreeGrower.add(old, items);

    for (int item = 20; item < 28; item++) {
      assertThat(ancestorId(grown, item, 2)).isEqualTo(ancestorId(old, item % 4, 2));
    }
  }

  /** Only at the category's very ends may the nearest slot lie beyond an item of another. */
  @Test
  void newItemsUseTheRoomWithinTheirCategory() {
    Categories items = new Categories();
    IntStream.range(0, 600).forEach(i -> items.add(Integer.toString(i), "c" + i / 200));
    TreeIndex old = new TreeBuilder().build(items);
    IntStream.range(600, 700).forEach(i -> items.add(Integer.toString(i), "c1"));

    List<Node> leaves = TreeGrower.add(old, items).leaves();

    assertThat(leaves.subList(202, 498))
        .extracting(leaf -> Integer.parseInt(leaf.itemName()) / 200)
        .containsOnly(1, 3);
  }

  @Test
  void takesNoIdOfAnItemThatWasRemovedEarlier() {
    TreeIndex first = new TreeBuilder().build(clustered(50, 2));
    TreeIndex smaller = reloaded(new TreeBuilder().previous(first).build(clustered(3, 2)));

    TreeIndex grown = TreeGrower.add(smaller, clustered(IntStream.of(0, 1, 2, 99), 2));

    assertThat(leafId(grown, 99)).isNotIn(allIds(first));
  }

  @Test
  void needsTheOldItemsToPlaceNewOnes() {
    TreeIndex old = new TreeBuilder().build(clustered(5, 2));

    assertThatThrownBy(() -> TreeGrower.add(old, clustered(IntStream.of(7), 2)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("give the old items too");
  }
}
