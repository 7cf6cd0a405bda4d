package io.gristmill.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import io.gristmill.sample.Ids;
import io.gristmill.tree.RandomTree.Linked;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TreeIndexTest {
  static IntStream branches() {
    return IntStream.rangeClosed(2, 16);
  }

  @ParameterizedTest
  @MethodSource("branches")
  void lookUpsAgreeWithLinkedNodes(int branch) {
    for (int seed = 0; seed < 4; seed++) {
      RandomTree tree = new RandomTree(branch, 100L * branch + seed);
      assertThat(tree.index.nodeCount()).isEqualTo(tree.all.size());
      assertThat(tree.index.leaves().stream().map(Node::id))
          .isEqualTo(tree.leaves().stream().map(Linked::id).toList());
      for (int level = 0; level <= tree.height; level++) {
        assertThat(tree.index.layerCodes(level)).isEqualTo(codes(tree.on(level)));
      }
      tree.leaves().forEach(leaf -> checkAncestors(tree.index, leaf));
      tree.all.forEach(node -> checkDescendants(tree, node));
    }
  }

  private static void checkAncestors(TreeIndex index, Linked leaf) {
    for (int level = 0; level <= leaf.level(); level++) {
      long[] upToLevel =
          leaf.codes().stream().limit(leaf.level() - level + 1L).mapToLong(c -> c).toArray();
      assertThat(index.travelCodes(leaf.id(), level)).isEqualTo(upToLevel);
      assertThat(index.ancestorCode(leaf.id(), level)).isEqualTo(leaf.codeOn(level));
      if (level > 0) {
        assertThat(index.travelPath(leaf.code(), leaf.codeOn(level - 1))).isEqualTo(upToLevel);
      }
    }
  }

  private static void checkDescendants(RandomTree tree, Linked node) {
    assertThat(tree.index.node(node.code()).id()).isEqualTo(node.id());
    for (int level = node.level() + 1; level < tree.height; level++) {
      List<Linked> below =
          tree.on(level).stream().filter(n -> n.codeOn(node.level()) == node.code()).toList();
      assertThat(tree.index.childrenCodes(node.code(), level)).isEqualTo(codes(below));
    }
  }

  private static long[] codes(List<Linked> nodes) {
    return nodes.stream().mapToLong(Linked::code).toArray();
  }

  @Test
  void anIdThatIsNoLeafHasPaddlesMarkerForAnAncestor() {
    TreeIndex tree = TreeFile.threeLeaves().meta(3, 2).read();

    assertThat(tree.ancestorCodes(new long[] {3, 0, 11, -1}, 1)).containsExactly(2, 6, 6, 6);
    assertThat(tree.node(6)).isEqualTo(new Node(0, false, 0, ""));
    assertThatThrownBy(() -> tree.travelCodes(11, 0)).isInstanceOf(DataException.class);
    assertThatThrownBy(() -> tree.travelCodes(1, -1)).isInstanceOf(DataException.class);
  }

  @Test
  void codesUseMoreThan53Bits() {
    TreeFile file = new TreeFile();
    for (int level = 0; level < 61; level++) {
      file.node((2L << level) - 2, level + 1, level == 60, 1, "");
    }
    TreeIndex tree = file.meta(61, 2).read();

    assertThat(tree.childrenCodes(2, 60)).containsExactly((1L << 61) - 2);
    assertThat(tree.travelPath((1L << 61) - 2, (1L << 59) - 2))
        .containsExactly((1L << 61) - 2, (1L << 60) - 2);
  }

  @Test
  void namesAreTheItemsOnlyIfEveryLeafHasOne() {
    TreeFile start = new TreeFile().inner(0, 0).node(1, 5, true, 1, "tea");
    TreeIndex named = new TreeFile().raw(start.bytes()).node(2, 6, true, 1, "5").meta(2, 2).read();
    TreeIndex partly = start.leaf(2, 6).meta(2, 2).read();

    assertThat(named.leafOfItem(Ids.of("tea")).map(Node::id)).contains(5L);
    assertThat(named.leafOfItem(5).map(Node::id)).contains(6L);
    assertThat(partly.leafOfItem(Ids.of("tea"))).isEmpty();
    assertThat(partly.leafOfItem(5).map(Node::id)).contains(5L);
  }
}
