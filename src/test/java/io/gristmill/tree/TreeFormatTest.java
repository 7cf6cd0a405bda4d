package io.gristmill.tree;

import static io.gristmill.tree.TreeFile.threeLeaves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.gristmill.DataException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TreeFormatTest {
  static Stream<Arguments> unsoundFiles() {
    return Stream.of(
        arguments("it is empty", new TreeFile()),
        arguments("has length 0", threeLeaves().raw(hex("00000000")).meta(3, 2)),
        arguments("has length -1", threeLeaves().meta(3, 2).raw(hex("ffffffff"))),
        arguments("little-endian", new TreeFile().raw(hex("0000000e"))),
        arguments("cut off within its length", threeLeaves().meta(3, 2).raw(hex("0e00"))),
        arguments("byte 0 is cut off", new TreeFile().raw(hex("0e0000000a01"))),
        arguments("no .tree_meta record", threeLeaves()),
        arguments("second .tree_meta", threeLeaves().meta(3, 2).meta(3, 2)),
        arguments("it has no nodes", new TreeFile().meta(3, 2)),
        arguments("the key \"x7\"", threeLeaves().record("x7", new byte[0])),
        arguments("neither a code", threeLeaves().record("9999999999999999999", new byte[0])),
        arguments("cannot be parsed", threeLeaves().record("6", hex("08ff"))),
        arguments("lacks its id", threeLeaves().record("6", hex("0801"))),
        arguments("the root, code 0, is missing", new TreeFile().leaf(1, 1).meta(2, 2)),
        arguments(
            "the parent of code 3, code 1, is missing",
            new TreeFile().inner(0, 9).leaf(3, 1).meta(3, 2)),
        arguments("code 5 is repeated", threeLeaves().leaf(5, 4).meta(3, 2)),
        arguments("leaf id 2 is repeated, at codes 4 and 6", threeLeaves().leaf(6, 2).meta(3, 2)),
        arguments("node id 11 is repeated", threeLeaves().leaf(6, 11).meta(3, 2)),
        arguments("leaf at code 6 has id 0", threeLeaves().leaf(6, 0).meta(3, 2)),
        arguments("code 6 on level 2 is not a leaf", threeLeaves().inner(6, 4).meta(3, 2)),
        arguments(
            "code 2 on level 1 is a leaf",
            new TreeFile().inner(0, 9).inner(1, 8).leaf(2, 1).leaf(3, 2).meta(3, 2)),
        arguments("code 5, lies above", threeLeaves().meta(4, 2)),
        arguments("code 5, lies below", threeLeaves().meta(2, 2)),
        arguments("branch 1 make no tree", threeLeaves().meta(3, 1)),
        arguments("more than 63 bits", threeLeaves().meta(Integer.MAX_VALUE, 2)),
        arguments("format version 2", threeLeaves().meta(3, 2, 2)),
        arguments(
            "item 07 is repeated",
            new TreeFile()
                .inner(0, 9)
                .node(1, 1, true, 1, "7")
                .node(2, 2, true, 1, "07")
                .meta(2, 2)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unsoundFiles")
  void namesWhatIsWrong(String fault, TreeFile file) {
    assertThatThrownBy(file::read)
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith("test.pb")
        .hasMessageContaining(fault);
  }

  @Test
  void writesPaddlesRecordsAndAddsOnlyFieldsThatPaddleSkips() {
    byte[] nodes = threeLeaves().node(6, -1L, true, 0.25f, "thé").bytes();
    TreeIndex tree = new TreeFile().raw(nodes).meta(3, 2).read();

    // Height 3, branch 2; then field 1001, version 1, and field 1002, the last id, 2^64 - 1.
    byte[] meta = hex("0803" + "1002" + "c83e01" + "d03effffffffffffffffff01");
    assertThat(TreeFile.bytesOf(tree))
        .isEqualTo(new TreeFile().raw(nodes).record(".tree_meta", meta).bytes())
        .containsSequence(hex("0e000000" + "0a0133" + "1209" + "0801" + "1001" + "1d0000803f"));
    assertThat(TreeIndex.looksLikeTree(nodes)).isTrue();
  }

  @Test
  void readsRecordsThatStraddleItsBuffer() {
    TreeFile file = new TreeFile().meta(2, 3000).inner(0, 0);
    for (int code = 1; code <= 3000; code++) {
      file.node(code, code, true, 1, code + "x".repeat(1000));
    }

    assertThat(file.read().leaves())
        .hasSize(3000)
        .allMatch(leaf -> leaf.itemName().equals(leaf.id() + "x".repeat(1000)));
  }

  @Test
  void refusesEveryFileThatIsCutShort() {
    byte[] whole = TreeFile.bytesOf(threeLeaves().meta(3, 2).read());
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> TreeFile.read(cut)).isInstanceOf(DataException.class);
    }
  }

  @Test
  void aDamagedFileIsRefusedOrIsStillASoundTree() {
    byte[] whole = TreeFile.bytesOf(threeLeaves().node(6, 4, true, 1, "tea").meta(3, 2).read());
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] damaged = whole.clone();
      for (int hits = 1 + random.nextInt(2); hits > 0; hits--) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
      }
      try {
        TreeIndex tree = TreeFile.read(damaged);
        assertThat(tree.leaves())
            .allMatch(leaf -> tree.travelCodes(leaf.id(), 0)[tree.height() - 1] == 0);
      } catch (DataException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1500, 2999);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
