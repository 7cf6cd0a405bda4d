package io.gristmill.bench;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * Simulated IOB labels shaped like CoNLL-2003's: sentences of 5 to 35 tokens, four types, and
 * chunks of one to three tokens. Sequence {@code i} lies from {@code offsets[i]} up to the next
 * offset.
 */
record SimulatedTags(int[] gold, int[] predicted, int[] offsets) {
  static final List<String> LABELS =
      List.of("O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG", "B-MISC", "I-MISC");

  /**
   * @param density the chance that a chunk begins at a free token
   * @param noise the chance that a predicted tag is drawn at random
   */
  static SimulatedTags of(int tokens, double density, double noise) {
    SplittableRandom random = new SplittableRandom(0);
    int[] gold = new int[tokens];
    int[] offsets = new int[tokens / 5 + 2];
    int sequences = 0;
    for (int at = 0; at < tokens; offsets[++sequences] = at) {
      int end = Math.min(tokens, at + random.nextInt(5, 36));
      while (at < end) {
        int first = random.nextDouble() < density ? 1 + 2 * random.nextInt(4) : 0;
        gold[at++] = first;
        for (int more = first == 0 ? 0 : random.nextInt(3); more > 0 && at < end; more--) {
          gold[at++] = first + 1;
        }
      }
    }
    int[] predicted =
        Arrays.stream(gold)
            .map(label -> random.nextDouble() < noise ? random.nextInt(LABELS.size()) : label)
            .toArray();
    return new SimulatedTags(gold, predicted, Arrays.copyOf(offsets, sequences + 1));
  }

  int sequences() {
    return offsets.length - 1;
  }

  /** A sequence as lines of token, gold tag and predicted tag. */
  String columns(int sequence) {
    StringBuilder lines = new StringBuilder();
    for (int at = offsets[sequence]; at < offsets[sequence + 1]; at++) {
      lines.append("abcdefghi", 0, 1 + Integer.remainderUnsigned(at * 0x9E3779B1, 9));
      lines.append(' ').append(LABELS.get(gold[at]));
      lines.append(' ').append(LABELS.get(predicted[at])).append('\n');
    }
    return lines.toString();
  }

  /** A sequence as a JSON record of a prediction. */
  String record(int sequence) {
    return "{\"model\":\"v7\",\"gold\":"
        + list(gold, sequence)
        + ",\"predicted\":"
        + list(predicted, sequence)
        + "}";
  }

  private String list(int[] labels, int sequence) {
    return Arrays.stream(labels, offsets[sequence], offsets[sequence + 1])
        .mapToObj(LABELS::get)
        .collect(Collectors.joining("\",\"", "[\"", "\"]"));
  }
}
