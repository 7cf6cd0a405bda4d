package io.gristmill.chunk;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntervalTest {
  private static final int WINDOWS = 2000;

  /**
   * A sequence has 0 to 5 gold chunks. It is hard with probability {@code hard}, and then each of
   * its chunks goes wrong with probability {@code hardError}, else with {@code easyError}. Half of
   * the wrong ones are missed and half get another type. With mean error e, each gold chunk thus
   * gives 1 - e correct and 1 - e/2 predicted ones, and the true F1 is 2(1 - e) / (2 - e/2).
   */
  @ParameterizedTest
  @CsvSource({
    "50, 0, 0, 0.2",
    "50, 0.2, 0.9, 0.05",
    "200, 0.2, 1, 0",
    "200, 0.05, 0.5, 0.01",
    "200, 0.5, 0.9, 0.4",
    "800, 0.3, 0.6, 0.1"
  })
  void coversTheTrueF1NineteenTimesInTwenty(
      int sequences, double hard, double hardError, double easyError) {
    double error = hard * hardError + (1 - hard) * easyError;
    double truth = 2 * (1 - error) / (2 - error / 2);
    SplittableRandom random = new SplittableRandom(4);
    ChunkCounter counter =
        new ChunkCounter(ChunkSettings.LENIENT.withLabels(List.of("O", "B-X", "B-Y")));
    int covered = 0;
    for (int window = 0; window < WINDOWS; window++) {
      Counts counts = new Counts();
      for (int i = 0; i < sequences; i++) {
        double rate = random.nextDouble() < hard ? hardError : easyError;
        counter.clear();
        for (int chunk = random.nextInt(6); chunk > 0; chunk--) {
          counter.gold().addLabel(1);
          counter.predicted().addLabel(random.nextDouble() < rate ? 2L * random.nextInt(2) : 1);
        }
        counter.addTo(counts);
      }
      Interval interval = requireNonNull(counts.f1Interval());
      covered += interval.low() <= truth && truth <= interval.high() ? 1 : 0;
    }
    assertThat((double) covered / WINDOWS).isBetween(0.93, 0.97);
  }

  @Test
  void aPerfectScoreKeepsAWidth() {
    Counts counts = new Counts();
    for (int i = 0; i < 100; i++) {
      counts.add(Sequences.count(ChunkSettings.LENIENT, "B-X", "B-X"));
    }
    Interval interval = requireNonNull(counts.f1Interval());
    assertThat(interval.high()).isEqualTo(1);
    // Wilson's bound for 100 of 100 is 100 / (100 + 1.96²).
    assertThat(interval.low()).isCloseTo(0.963, within(0.001));
  }
}
