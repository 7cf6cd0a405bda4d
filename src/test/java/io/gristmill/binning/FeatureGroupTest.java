package io.gristmill.binning;

import static io.gristmill.binning.Storage.DENSE;
import static io.gristmill.binning.Storage.MULTI_VALUE;
import static io.gristmill.binning.Storage.SPARSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FeatureGroupTest {
  private static final int[] FIVE_ROWS = {0, 1, 2, 3, 4};

  /** A group beside a plain table of what it should hold, by feature and row. */
  private record Model(FeatureGroup group, int[][] bins) {}

  @ParameterizedTest
  @CsvSource({"16,4,8", "17,8,8", "256,8,8", "257,16,16", "65536,16,16", "65537,32,32"})
  void widthFollowsTheNumberOfCodes(int bins, int denseBits, int sparseBits) throws IOException {
    List<BinMapper> mappers = List.of(mapper(bins, 0, 0.5));
    for (Storage storage : List.of(DENSE, SPARSE)) {
      FeatureGroup group = FeatureGroup.of(mappers, storage, 3);
      group.pushBin(0, 1, bins - 1);
      assertThat(group.bits(0)).isEqualTo(storage == DENSE ? denseBits : sparseBits);
      assertHolds(reloaded(group), new int[][] {{0, bins - 1, 0}});
    }
  }

  @Test
  void offsetsSkipOnlyAMostFrequentBinOfZero() {
    List<BinMapper> sparse = List.of(mapper(5, 2, 0.9), mapper(4, 0, 0.9));
    List<BinMapper> full = List.of(mapper(5, 2, 0.1), mapper(4, 0, 0.1));

    assertThat(FeatureGroup.of(sparse, DENSE, 0).binOffsets(0)).containsExactly(1, 6, 9);
    assertThat(FeatureGroup.of(sparse, MULTI_VALUE, 0).binOffsets(0)).containsExactly(1, 6, 9);
    assertThat(FeatureGroup.of(full, MULTI_VALUE, 0).binOffsets(0)).containsExactly(1, 6, 10);
    assertThat(FeatureGroup.of(full, MULTI_VALUE, 0).binOffsets(1)).containsExactly(0, 5, 9);
  }

  @Test
  void columnsAreLaidOutAsLightGbmReadsThem() throws IOException {
    FeatureGroup dense = FeatureGroup.of(mapper(9, 0, 0.1), 3);
    IntStream.range(0, 3).forEach(row -> dense.pushBin(0, row, row + 1));
    FeatureGroup sparse = FeatureGroup.of(mapper(9, 0, 0.7), 700);
    sparse.pushBin(0, 600, 8);
    sparse.pushBin(0, 2, 7);

    assertThat(HexFormat.of().formatHex(bytesOf(dense))).endsWith("2103000000000000");
    // Four entries; the gaps 2, 255, 255 and 88; the codes 7, two fillers and 8.
    assertThat(HexFormat.of().formatHex(bytesOf(sparse)))
        .endsWith("0400000000000000" + "02ffff5800000000" + "0700000800000000");
  }

  @Test
  void aBundleRefusesACollisionAndReadsAsOneColumn() {
    FeatureGroup group = FeatureGroup.of(List.of(mapper(5, 2, 0.9), mapper(4, 0, 0.9)), DENSE, 3);
    group.push(0, 0, 4);
    group.push(1, 1, 3);
    group.push(1, 0, 0);

    assertThatThrownBy(() -> group.push(1, 0, 1))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("features 0 and 1 of a bundle collide in row 0");
    assertHolds(group, new int[][] {{4, 2, 2}, {0, 3, 0}});
    assertThat(IntStream.range(0, 3).map(group.groupIterator()::get)).containsExactly(5, 8, 0);
    assertThat(group.binToValue(1, 2)).isEqualTo(2.5);
  }

  @ParameterizedTest
  @EnumSource
  void missingValuesGoTheDefaultWay(Storage storage) {
    double[] values = {-1, 0, 1, 2, Double.NaN};
    FeatureGroup nan = groupOf(values, storage, "use_missing=true");
    FeatureGroup zero = groupOf(values, storage, "zero_as_missing=true");
    FeatureGroup none = groupOf(values, storage, "use_missing=false");

    assertThat(nan.split(0, 1, true, FIVE_ROWS).left()).containsExactly(0, 1, 4);
    assertThat(nan.split(0, 1, false, FIVE_ROWS).right()).containsExactly(2, 3, 4);
    assertThat(zero.split(0, 0, true, FIVE_ROWS).left()).containsExactly(0, 1, 4);
    assertThat(zero.split(0, 2, false, FIVE_ROWS).left()).containsExactly(0, 2);
    assertThat(none.split(0, 0, true, FIVE_ROWS).left()).containsExactly(0);
    assertThat(none.split(0, 1, false, new int[] {4, 3, 0}).left()).containsExactly(4, 0);
  }

  @ParameterizedTest
  @EnumSource
  void listedCategoriesGoLeftAndBinZeroNever(Storage storage) {
    FeatureGroup group = groupOf(new double[] {8, 3, 8, Double.NaN, 5}, storage, "cat_feature=0");
    Split split = group.splitCategorical(0, new int[] {0b1011}, FIVE_ROWS);

    assertThat(split.left()).containsExactly(0, 2, 4);
    assertThat(split.right()).containsExactly(1, 3);
    assertThat(group.splitCategorical(0, new int[0], FIVE_ROWS).left()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void randomPushesSurviveEveryOperation(Storage storage) throws IOException {
    Random random = new Random(storage.name().hashCode());
    for (int round = 0; round < 40; round++) {
      int rows = RandomData.oneOf(random, 1, 7, 600, 3001);
      Model model = randomModel(random, storage, rows);
      FeatureGroup group = model.group();
      assertHolds(group, model.bins());
      assertHolds(reloaded(group), model.bins());

      int[] subset = random.ints(random.nextInt(2 * rows), 0, rows).toArray();
      int[][] chosen = rowsOf(model.bins(), subset);
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      group.save(saved, subset);
      assertHolds(
          FeatureGroup.load(new ByteArrayInputStream(saved.toByteArray()), subset.length), chosen);
      assertHolds(
          FeatureGroup.load(new ByteArrayInputStream(bytesOf(group)), rows, subset), chosen);

      assertResizes(group.copy(), model.bins(), random.nextInt(rows));
      assertHolds(group, model.bins());

      Model other = randomModel(random, List.of(DENSE, SPARSE, MULTI_VALUE).get(round % 3), rows);
      group.addFeaturesFrom(other.group());
      other.group().resize(0);
      List<int[]> both = new ArrayList<>(List.of(model.bins()));
      both.addAll(List.of(other.bins()));
      assertHolds(reloaded(group), both.toArray(int[][]::new));
    }
  }

  private static void assertResizes(FeatureGroup group, int[][] bins, int kept) throws IOException {
    int rows = group.rows() + 300;
    group.resize(kept);
    assertHolds(reloaded(group), rowsOf(bins, IntStream.range(0, kept).toArray()));
    group.resize(rows);
    int[][] expected = new int[bins.length][];
    for (int feature = 0; feature < bins.length; feature++) {
      expected[feature] = Arrays.copyOf(bins[feature], rows);
      Arrays.fill(expected[feature], kept, rows, group.mappers().get(feature).mostFrequentBin());
    }
    assertHolds(reloaded(group), expected);
  }

  /** Pushes in any order, sometimes over an earlier value, and never into a collision. */
  private static Model randomModel(Random random, Storage storage, int rows) {
    List<BinMapper> mappers = new ArrayList<>();
    int[][] bins = new int[1 + random.nextInt(4)][rows];
    for (int[] feature : bins) {
      int count = RandomData.oneOf(random, 2, 5, 16, 200, 700);
      Arrays.fill(feature, random.nextInt(2) * random.nextInt(count));
      mappers.add(mapper(count, feature[0], random.nextDouble()));
    }
    FeatureGroup group = FeatureGroup.of(mappers, storage, rows);
    int[] order = random.ints(RandomData.oneOf(random, 3, rows, 3 * rows), 0, rows).toArray();
    if (random.nextBoolean()) {
      Arrays.sort(order);
    }
    for (int row : order) {
      int feature = storage == MULTI_VALUE ? random.nextInt(bins.length) : row % bins.length;
      bins[feature][row] = random.nextInt(mappers.get(feature).binCount());
      group.push(feature, row, bins[feature][row]);
    }
    return new Model(group, bins);
  }

  private static void assertHolds(FeatureGroup group, int[][] bins) {
    assertThat(group.mappers()).hasSameSizeAs(bins);
    for (int feature = 0; feature < bins.length; feature++) {
      int[] stored = IntStream.range(0, group.rows()).map(group.iterator(feature)::get).toArray();
      assertThat(Arrays.mismatch(stored, bins[feature])).isEqualTo(-1);
    }
  }

  private static int[][] rowsOf(int[][] bins, int[] rows) {
    return Arrays.stream(bins)
        .map(all -> Arrays.stream(rows).map(row -> all[row]).toArray())
        .toArray(int[][]::new);
  }

  private static FeatureGroup groupOf(double[] values, Storage storage, String parameter) {
    List<String> words = List.of("feature_pre_filter=false", "min_data_in_bin=1", parameter);
    BinMapper mapper = BinMapper.fit(values, BinParameters.parse(words));
    FeatureGroup group = FeatureGroup.of(List.of(mapper), storage, values.length);
    IntStream.range(0, values.length).forEach(row -> group.push(0, row, values[row]));
    return group;
  }

  /** The value n has bin n. */
  private static BinMapper mapper(int bins, int mostFrequentBin, double sparseRate) {
    double[] bounds = IntStream.range(0, bins).mapToDouble(bin -> bin + 0.5).toArray();
    bounds[bins - 1] = Double.POSITIVE_INFINITY;
    return BinMapper.numerical(
        bounds,
        MissingType.NONE,
        new BinStatistics(0, bins, mostFrequentBin, sparseRate, new int[0]));
  }

  private static FeatureGroup reloaded(FeatureGroup group) throws IOException {
    return FeatureGroup.load(new ByteArrayInputStream(bytesOf(group)), group.rows());
  }

  private static byte[] bytesOf(FeatureGroup group) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    group.save(out);
    assertThat((long) out.size()).isEqualTo(group.sizeInBytes());
    return out.toByteArray();
  }
}
