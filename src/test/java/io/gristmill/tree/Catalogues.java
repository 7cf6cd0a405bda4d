package io.gristmill.tree;

import io.gristmill.sample.Ids;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Simulated items, named {@code item-N}, and ways to look at trees of them. */
final class Catalogues {
  private static final int DIMENSION = 18;

  private Catalogues() {}

  /** Item i lies near the unit vector of axis {@code i % clusters}, the same on every call. */
  static Embeddings clustered(IntStream items, int clusters) {
    Embeddings embeddings = new Embeddings(DIMENSION);
    items.forEach(
        item -> {
          Random random = new Random(Ids.of(name(item)));
          float[] vector = new float[DIMENSION];
          for (int i = 0; i < DIMENSION; i++) {
            vector[i] = (float) (0.02 * random.nextGaussian()) + (i == item % clusters ? 1 : 0);
          }
          embeddings.add(name(item), vector);
        });
    return embeddings;
  }

  static Embeddings clustered(int items, int clusters) {
    return clustered(IntStream.range(0, items), clusters);
  }

  static String name(int item) {
    return "item-" + item;
  }

  static long leafId(TreeIndex tree, int item) {
    return tree.leafOfItem(Ids.of(name(item))).orElseThrow().id();
  }

  static long ancestorId(TreeIndex tree, int item, int level) {
    return tree.node(tree.ancestorCode(leafId(tree, item), level)).id();
  }

  static Map<String, Long> idsByItem(TreeIndex tree) {
    Map<String, Long> ids = new HashMap<>();
    tree.leaves().forEach(leaf -> ids.put(leaf.itemName(), leaf.id()));
    return ids;
  }

  static List<Long> allIds(TreeIndex tree) {
    return IntStream.range(0, tree.height())
        .mapToObj(tree::layerCodes)
        .flatMapToLong(Arrays::stream)
        .mapToObj(code -> tree.node(code).id())
        .toList();
  }

  static TreeIndex reloaded(TreeIndex tree) {
    return TreeFile.read(TreeFile.bytesOf(tree));
  }
}
