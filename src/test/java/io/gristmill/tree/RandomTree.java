package io.gristmill.tree;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A tree with missing subtrees and random 64-bit ids, as linked objects to check answers by. */
final class RandomTree {
  /** A node, with the codes and ids from itself up to the root. */
  record Linked(List<Long> codes, List<Long> ids) {
    long code() {
      return codes.get(0);
    }

    long id() {
      return ids.get(0);
    }

    int level() {
      return codes.size() - 1;
    }

    long codeOn(int level) {
      return codes.get(level() - level);
    }

    long idOn(int level) {
      return ids.get(level() - level);
    }
  }

  final List<Linked> all = new ArrayList<>();
  final int height;
  final TreeIndex index;
  private final int branch;
  private final Random random;

  RandomTree(int branch, long seed) {
    this.branch = branch;
    random = new Random(seed);
    height = 3 + random.nextInt(4);
    grow(new Linked(List.of(0L), List.of(random.nextLong())));
    List<Linked> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    TreeFile file = new TreeFile();
    shuffled.forEach(node -> file.node(node.code(), node.id(), node.level() == height - 1, 1, ""));
    index = file.meta(height, branch).read();
  }

  /** In order of code, since the nodes were made depth first. */
  List<Linked> on(int level) {
    return all.stream().filter(node -> node.level() == level).toList();
  }

  List<Linked> leaves() {
    return on(height - 1);
  }

  private void grow(Linked node) {
    all.add(node);
    int certain = 1 + random.nextInt(branch);
    for (int child = 1; child <= branch && node.level() < height - 1; child++) {
      if (child == certain || random.nextDouble() < 1.3 / branch) {
        grow(
            new Linked(
                prepend(node.code() * branch + child, node.codes()),
                prepend(random.nextLong(), node.ids())));
      }
    }
  }

  private static List<Long> prepend(long first, List<Long> rest) {
    List<Long> list = new ArrayList<>(rest);
    list.add(0, first);
    return list;
  }
}
