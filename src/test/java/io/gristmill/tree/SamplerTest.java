package io.gristmill.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.SettingsException;
import io.gristmill.sample.Ids;
import io.gristmill.tree.RandomTree.Linked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SamplerTest {
  private static final long UNKNOWN = 424_242;

  @ParameterizedTest
  @MethodSource("io.gristmill.tree.TreeIndexTest#branches")
  void bothLayoutsHoldTheAncestorsAndNegativesOfEachLevel(int branch) {
    RandomTree tree = new RandomTree(branch, branch);
    for (boolean hierarchy : new boolean[] {false, true}) {
      SamplerSettings settings = new SamplerSettings(List.of(3, 0), 1 + branch % 2, hierarchy, 5);
      for (Linked target : tree.leaves()) {
        checkSample(tree, settings, target);
      }
    }
  }

  private static void checkSample(RandomTree tree, SamplerSettings settings, Linked target) {
    Linked seen = tree.leaves().get(0);
    long[] history = {0, seen.id(), UNKNOWN};
    BatchSampler batch = new BatchSampler(tree.index, settings);
    batch.sample(1, new long[] {target.id()}, new long[] {9}, new int[] {0, 3}, history);
    long[] rows = new long[5 * batch.nodesPerSample()];
    int count = new RowSampler(tree.index, settings).sample(9, target.id(), history, rows, 0);

    List<Long> histories = new ArrayList<>();
    int row = 0;
    for (int level = tree.height - 1; level >= settings.start(); level--) {
      List<Long> others = new ArrayList<>(tree.on(level).stream().map(Linked::id).toList());
      others.remove((Long) target.idOn(level));
      int index = level - settings.start();
      int negatives = others.isEmpty() ? 0 : index < 2 ? settings.negatives().get(index) : 1;
      boolean climbed = settings.hierarchy() && level < tree.height - 1;
      if (climbed || level == tree.height - 1) {
        histories.addAll(List.of(0L, seen.idOn(level), 0L));
      }
      for (int i = 0; i <= negatives; i++, row++) {
        long node = batch.nodes()[row];
        int label = i == 0 ? 1 : 0;
        assertThat(i == 0 ? List.of(target.idOn(level)) : others).contains(node);
        assertThat(batch.labels()[row]).isEqualTo((byte) label);
        assertThat(Arrays.copyOfRange(rows, 5 * row, 5 * row + 5))
            .containsExactly(
                0, climbed ? seen.idOn(level) : seen.id(), climbed ? 0 : UNKNOWN, node, label);
      }
    }
    assertThat(count).isEqualTo(row).isEqualTo(batch.nodeOffsets()[1]);
    assertThat(Arrays.stream(batch.history(), 0, batch.historyOffsets()[1]).boxed())
        .isEqualTo(histories);
    assertThat(batch.maxBytes(3)).isEqualTo(9L * row + 8L * histories.size() + 12);
  }

  @Test
  void anUnknownTargetKeepsItsRowAndItsHistory() {
    TreeIndex tree =
        new TreeFile()
            .inner(0, 0)
            .node(1, 7, true, 1, "tea")
            .node(2, 8, true, 1, "8")
            .meta(2, 2)
            .read();
    BatchSampler sampler = new BatchSampler(tree, new SamplerSettings(List.of(), 1, false, 0));
    long tea = Ids.of("tea");

    sampler.sample(
        3, new long[] {tea, 7, 8}, new long[3], new int[] {0, 0, 3, 4}, new long[] {8, 0, 7, tea});

    assertThat(sampler.unknownTargets()).isOne();
    assertThat(sampler.nodeOffsets()).startsWith(0, 2, 2, 4);
    assertThat(sampler.nodes()).startsWith(7, 8, 8, 7);
    assertThat(sampler.labels()).startsWith(1, 0, 1, 0);
    assertThat(sampler.historyOffsets()).startsWith(0, 0, 3, 4);
    assertThat(sampler.history()).startsWith(8, 0, 0, 7);
  }

  @Test
  void aLevelOfOneNodeGivesNoNegatives() {
    TreeIndex tree = new TreeFile().inner(0, 9).inner(2, 8).leaf(5, 1).leaf(6, 2).meta(3, 2).read();
    long[] rows = new long[8];

    new RowSampler(tree, new SamplerSettings(List.of(5, 2), 1, false, 0))
        .sample(0, 1, new long[0], rows, 0);

    assertThat(rows).containsExactly(1, 1, 2, 0, 2, 0, 8, 1);
  }

  @Test
  void negativesDependOnNeitherTheBatchNorTheOtherLevels() {
    RandomTree tree = new RandomTree(7, 3);
    long[] targets = tree.leaves().stream().mapToLong(Linked::id).toArray();
    int n = targets.length;
    BatchSampler all = new BatchSampler(tree.index, new SamplerSettings(List.of(4), 1, false, 1));
    BatchSampler one =
        new BatchSampler(tree.index, new SamplerSettings(List.of(), tree.height - 1, true, 1));

    all.sample(n, targets, LongStream.range(0, n).toArray(), new int[n + 1], new long[0]);

    for (int i = n - 1; i >= 0; i--) {
      one.sample(1, new long[] {targets[i]}, new long[] {i}, new int[2], new long[0]);
      assertThat(one.nodes()[1]).isEqualTo(all.nodes()[all.nodeOffsets()[i] + 1]);
    }
  }

  @Test
  void refusesSettingsThatCannotWork() {
    TreeIndex tree = TreeFile.threeLeaves().meta(3, 2).read();

    assertThatThrownBy(() -> new SamplerSettings(List.of(), 0, false, 0))
        .isInstanceOf(SettingsException.class);
    assertThatThrownBy(() -> new SamplerSettings(List.of(-1), 1, false, 0))
        .isInstanceOf(SettingsException.class);
    assertThatThrownBy(() -> new BatchSampler(tree, new SamplerSettings(List.of(), 3, false, 0)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("leaves on level 2");
  }
}
