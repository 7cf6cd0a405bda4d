package io.gristmill.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EpochsTest {
  @Test
  void aShuffledEpochServesEveryRowOnce() {
    for (long rows : new long[] {0, 1, 2, 3, 63, 64, 65, 1000, 4097}) {
      long[] served = rows(new Epochs(Epochs.ALL, true, rows), 3, rows);
      Arrays.sort(served);
      assertThat(served).isEqualTo(LongStream.range(0, rows).toArray());
    }
  }

  @Test
  void theOrderDependsOnTheSeedAndTheEpochAlone() {
    long[] order = rows(new Epochs(Epochs.ALL, true, 1), 0, 100);
    assertThat(rows(new Epochs(Epochs.ALL, true, 1), 0, 100)).isEqualTo(order);
    assertThat(rows(new Epochs(Epochs.ALL, true, 1), 1, 100)).isNotEqualTo(order);
    assertThat(rows(new Epochs(Epochs.ALL, true, 2), 0, 100)).isNotEqualTo(order);
  }

  /** A job that is upgraded inside an epoch would lose and repeat rows if this order changed. */
  @Test
  void theOrderIsThatOfEarlierReleases() {
    assertThat(rows(new Epochs(10, true, 7), 2, 10)).containsExactly(7, 3, 2, 4, 0, 5, 8, 6, 9, 1);
  }

  @Test
  void anEpochGoesOnWhereTheLastStopped() {
    assertThat(rows(new Epochs(4, false, 0), 1, 10)).containsExactly(4, 5, 6, 7);
    assertThat(rows(new Epochs(4, false, 0), 2, 10)).containsExactly(8, 9, 0, 1);
    assertThat(rows(new Epochs(4, true, 0), 2, 10)).containsExactlyInAnyOrder(8, 9, 0, 1);
    assertThat(rows(new Epochs(25, false, 0), 1, 3)).containsExactly(0, 1, 2);
  }

  @Test
  void everyOrderOfFourRowsIsEquallyLikely() {
    Map<String, Integer> seen = new HashMap<>();
    for (int epoch = 0; epoch < 24_000; epoch++) {
      seen.merge(Arrays.toString(rows(new Epochs(4, true, 0), epoch, 4)), 1, Integer::sum);
    }
    double chiSquare = seen.values().stream().mapToDouble(n -> Math.pow(n - 1000, 2) / 1000).sum();
    assertThat(seen).hasSize(24);
    // The 99.9th percentile for 23 degrees of freedom.
    assertThat(chiSquare).isLessThan(49.7);
  }

  private static long[] rows(Epochs epochs, int epoch, long rows) {
    Epochs.Order order = epochs.order(epoch, rows);
    return LongStream.range(0, order.count()).map(order::at).toArray();
  }
}
