package io.gristmill.chunk;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Tag sequences for tests. */
final class Sequences {
  private Sequences() {}

  static List<String> tags(String spaced) {
    return spaced.isEmpty() ? List.of() : List.of(spaced.split(" "));
  }

  static Counts count(ChunkSettings settings, String gold, String predicted) {
    Counts counts = new Counts();
    new ChunkCounter(settings).count(tags(gold), tags(predicted), counts);
    return counts;
  }

  /** Any IOBES tags of so many types, well formed or not. */
  static List<String> random(Random random, int length, int types) {
    List<String> tags = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      tags.add(
          random.nextInt(3) == 0
              ? "O"
              : "BIIIES".charAt(random.nextInt(6)) + "-T" + random.nextInt(types));
    }
    return tags;
  }

  /** A copy in which about one tag in five is drawn again. */
  static List<String> damaged(Random random, List<String> tags, int types) {
    return tags.stream()
        .map(tag -> random.nextInt(5) == 0 ? random(random, 1, types).get(0) : tag)
        .toList();
  }
}
