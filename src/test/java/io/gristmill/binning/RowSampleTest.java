package io.gristmill.binning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowSampleTest {
  @Test
  void picksTheRowsThatLightGbmPicks() {
    assertThat(rowsOf(10, 5)).containsExactly(0, 2, 5, 6, 9);
    assertThat(rowsOf(100, 4)).containsExactly(21, 49, 53, 71);
    assertThat(rowsOf(3, 4)).containsExactly(0, 1, 2);
  }

  @Test
  void twoRoundFitsOnTheReservoirInSlotOrder() {
    RandomData data = RandomData.of(new Random(5), 2000, 40);
    Matrix all = data.matrix();
    BinParameters parameters =
        data.defaults().with("two_round", true).with("subsample_for_bin", 300);
    RowSample.Reservoir reservoir = new RowSample.Reservoir(parameters);
    int[] rowOfSlot = new int[300];
    for (int row = 0; row < all.rows(); row++) {
      int slot = reservoir.nextSlot();
      if (slot >= 0) {
        rowOfSlot[slot] = row;
      }
    }
    ValueSample bySlot = new ValueSample();
    Arrays.stream(rowOfSlot).forEach(row -> bySlot.add(all.dense(row, row + 1)));

    DatasetSchema expected = DatasetSchema.fit(bySlot, all.names(), all.rows(), parameters);
    assertThat(all.schema(parameters).mappers()).isEqualTo(expected.mappers());
    assertThat(all.schema(parameters).innerOrder()).isEqualTo(expected.innerOrder());
  }

  @Test
  void blocksMayComeInAnyOrderAndForm() {
    RandomData data = RandomData.of(new Random(6), 1000, 30);
    Matrix all = data.matrix();
    BinParameters parameters = data.defaults().with("subsample_for_bin", 400);
    ValueSample sample = new ValueSample(RowSample.of(all.rows(), parameters));
    sample.pickFrom(700, all.sparse(700, 1000));
    sample.pickFrom(0, all.sparse(0, 123));
    sample.pickFrom(123, all.dense(123, 700));

    DatasetSchema schema = DatasetSchema.fit(sample, all.names(), all.rows(), parameters);
    assertThat(schema.mappers()).isEqualTo(all.schema(parameters).mappers());
    assertThat(schema.innerOrder()).isEqualTo(all.schema(parameters).innerOrder());
  }

  private static int[] rowsOf(int totalRows, int size) {
    RowSample sample =
        RowSample.of(totalRows, BinParameters.DEFAULTS.with("subsample_for_bin", size));
    return IntStream.range(0, sample.size()).map(sample::row).toArray();
  }
}
