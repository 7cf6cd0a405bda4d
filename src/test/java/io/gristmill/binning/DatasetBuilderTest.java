package io.gristmill.binning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatasetBuilderTest {
  private static final int ROWS = 900;

  @Test
  void howRowsAreCutAndGivenChangesNoByteAndLosesNoCell() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(1000L * seed);
      RandomData data = RandomData.of(random, ROWS, 1 + random.nextInt(30));
      Matrix matrix = data.matrix();
      DatasetSchema schema = matrix.schema(data.parameters(random));
      byte[] whole = Matrix.bytesOf(matrix.shard(schema, 0, ROWS));

      DatasetBuilder builder = new DatasetBuilder(schema);
      int[] edges =
          IntStream.concat(random.ints(9, 0, ROWS), IntStream.of(0, ROWS)).sorted().toArray();
      IntStream.range(1, edges.length)
          .parallel()
          .mapToObj(
              i ->
                  builder.piece(
                      i % 2 == 0
                          ? matrix.dense(edges[i - 1], edges[i])
                          : matrix.sparse(edges[i - 1], edges[i])))
          .forEachOrdered(builder::add);

      assertThat(Arrays.mismatch(Matrix.bytesOf(builder.build()), whole)).isEqualTo(-1);
      assertThat(matrix.isStoredIn(Matrix.read(whole))).isTrue();
    }
  }

  @Test
  void shardsThatSplitTheirBundlesDifferentlyMergeWithoutLoss() throws IOException {
    for (int seed = 0; seed < 15; seed++) {
      RandomData data = RandomData.of(new Random(1000L * seed), ROWS, 30);
      Matrix matrix = data.matrix();
      DatasetSchema schema =
          matrix.schema(
              data.defaults().with("subsample_for_bin", 60).with("linear_tree", seed % 2 == 0));
      Dataset first = Matrix.read(Matrix.bytesOf(matrix.shard(schema, 0, 333)));
      DatasetBuilder builder = new DatasetBuilder(first.schema());
      builder.add(first);
      builder.add(matrix.sparse(333, 400));
      builder.add(Matrix.read(Matrix.bytesOf(matrix.shard(schema, 400, ROWS))));
      Dataset merged = Matrix.read(Matrix.bytesOf(builder.build()));

      assertThat(matrix.isStoredIn(merged)).isTrue();
      assertThat(merged.schema().innerOrder()).isEqualTo(schema.innerOrder());
      for (int column : schema.rawColumns()) {
        assertThat(merged.rawValues(column))
            .isEqualTo(matrix.shard(schema, 0, ROWS).rawValues(column));
      }
    }
  }

  @Test
  void exclusiveFeaturesShareAColumnUntilTwoCollide() {
    Matrix matrix = oneHot(3);
    DatasetSchema schema = matrix.schema(BinParameters.DEFAULTS);
    assertThat(schema.groups())
        .extracting(GroupLayout::columns)
        .containsExactly(new int[] {0, 1, 2});

    matrix.columns()[2][0] = 1;
    Dataset dataset = matrix.shard(schema, 0, ROWS);
    assertThat(dataset.schema().groups())
        .extracting(GroupLayout::columns)
        .containsExactly(new int[] {0, 1}, new int[] {2});
    assertThat(matrix.isStoredIn(dataset)).isTrue();
  }

  @Test
  void rareFeaturesThatOverlapMakeAMultiValueGroup() {
    double[] rare = IntStream.range(0, ROWS).mapToDouble(row -> row % 10 == 0 ? 1 : 0).toArray();
    Matrix matrix = new Matrix(rare, new double[][] {rare, rare});

    assertThat(matrix.schema(BinParameters.DEFAULTS).groups())
        .extracting(GroupLayout::storage)
        .containsExactly(Storage.MULTI_VALUE);
    assertThat(matrix.schema(BinParameters.DEFAULTS.with("sparse", false)).groups())
        .extracting(GroupLayout::storage)
        .containsExactly(Storage.DENSE, Storage.DENSE);
  }

  @Test
  void readyBinsAreStoredLikeTheirValuesAndUnknownColumnsAreLeftOut() {
    Matrix matrix = oneHot(2);
    DatasetBuilder builder = new DatasetBuilder(matrix.schema(BinParameters.DEFAULTS));
    builder.add(
        new RowBlock(2)
            .bins(0, new int[] {1, 0})
            .sparse(
                1,
                new int[] {0, 1, 3},
                new int[] {Integer.MAX_VALUE, 0, 1},
                new double[] {1, 1, 1}));
    builder.add(matrix.dense(2, ROWS).numbers(9, new double[ROWS]));
    assertThat(matrix.isStoredIn(builder.build())).isTrue();
  }

  @Test
  void aQueryGoesOnAcrossBlocksButNotAcrossShards() {
    Matrix matrix = oneHot(2);
    DatasetSchema schema = matrix.schema(BinParameters.DEFAULTS);
    long[] ids = {7, 7, 7, 9, 7};
    double[] weights = {1, 2, 3, Double.NaN, 1e300};
    DatasetBuilder builder = new DatasetBuilder(schema);
    builder.add(matrix.dense(0, 2).queries(ids).weights(weights));
    builder.add(matrix.dense(2, 5).queries(ids).weights(weights));
    Dataset shard = builder.build();
    DatasetBuilder merged = new DatasetBuilder(schema);
    merged.add(shard);
    merged.add(shard);

    assertThat(shard.weights()).containsExactly(1, 2, 3, 0, 1e38f);
    assertThat(merged.build().queryBoundaries()).containsExactly(0, 3, 4, 5, 8, 9, 10);
    assertThat(shard.subset(new int[] {1, 2, 4}).queryBoundaries()).containsExactly(0, 2, 3);
    assertThat(shard.subset(new int[] {1, 2}).weights()).containsExactly(2, 3);
  }

  @Test
  void weightsAndQueriesMustCoverEveryRow() {
    Dataset dataset = oneHot(2).fit(BinParameters.DEFAULTS);
    DatasetBuilder builder = new DatasetBuilder(dataset.schema());
    builder.add(dataset);

    assertThatThrownBy(() -> dataset.withWeights(new float[3]))
        .hasMessage("there are 3 weights for 900 rows");
    assertThatThrownBy(() -> dataset.withQuerySizes(new int[] {5}))
        .hasMessageContaining("hold 5 rows");
    assertThatThrownBy(() -> builder.add(dataset.withQuerySizes(new int[] {ROWS})))
        .isInstanceOf(DataException.class)
        .hasMessage("some rows have queries and others have none");
    assertThat(builder.rows()).isEqualTo(ROWS);
  }

  @Test
  void aSchemaFromStoredPartsMustPlaceEachFeatureOnce() {
    DatasetSchema fitted = oneHot(2).schema(BinParameters.DEFAULTS);
    for (int[] columns : new int[][] {{0}, {0, 1, 1}, {0, 1, 2}, {}}) {
      List<GroupLayout> groups = List.of(new GroupLayout(columns, Storage.DENSE));
      assertThatThrownBy(
              () ->
                  DatasetSchema.of(
                      fitted.names(),
                      fitted.mappers(),
                      fitted.parameters(),
                      groups,
                      fitted.forcedBounds()))
          .isInstanceOf(DataException.class);
    }
  }

  private static Matrix oneHot(int columns) {
    Matrix matrix = new Matrix(new double[ROWS], new double[columns][ROWS]);
    IntStream.range(0, ROWS).forEach(row -> matrix.columns()[row % columns][row] = 1);
    return matrix;
  }
}
