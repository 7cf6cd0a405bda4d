package io.gristmill.binning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import io.gristmill.testing.Cli;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetFileTest {
  private static final int ROWS = 120;

  private final RandomData data = RandomData.of(new Random(3), ROWS, 12);
  private final BinParameters parameters =
      data.defaults().with("max_bin", 20).with("min_data_in_leaf", 1).with("linear_tree", true);
  private final Dataset dataset =
      data.matrix()
          .fit(parameters)
          .withWeights(new float[ROWS])
          .withQuerySizes(new int[] {20, 100});

  @TempDir Path scratch;

  @Test
  void aFileComesWithItsLoadingParametersAndCanSupplyTheBins() throws IOException {
    Path file = scratch.resolve("day.bin");
    DatasetFile.write(dataset, file);

    assertThat(Files.readAllLines(scratch.resolve("day.bin.params")))
        .containsExactly(
            "max_bin=20",
            "min_data_in_bin=3",
            "bin_construct_sample_cnt=200000",
            "use_missing=true",
            "zero_as_missing=false",
            "linear_tree=true");
    assertThat(Matrix.bytesOf(DatasetFile.read(file))).isEqualTo(Files.readAllBytes(file));
    assertThat(DatasetFile.readSchema(file).mappers()).isEqualTo(dataset.schema().mappers());
    assertThat(Cli.ok("show", file).out())
        .contains("rows:       120", "queries:    2", "max_bin=20", "Column_11");
  }

  @Test
  void namesAreMadeSafeForAModelFile() throws IOException {
    double[] values = data.matrix().labels();
    RowBlock rows = new RowBlock(ROWS).numbers(0, values).numbers(1, values);

    Dataset named = Dataset.of(rows, List.of("unit price", "größe[0]"), BinParameters.DEFAULTS);
    assertThat(Matrix.read(Matrix.bytesOf(named)).schema().names())
        .containsExactly("unit_price", "größe_0_");
    assertThatThrownBy(
            () -> Matrix.bytesOf(Dataset.of(rows, List.of("a b", "a_b"), BinParameters.DEFAULTS)))
        .hasMessageContaining("two features 'a_b'");
  }

  @Test
  void aFailedWriteLeavesWhatWasThere() throws IOException {
    Path file = Files.writeString(scratch.resolve("day.bin"), "yesterday");
    Dataset empty = new DatasetBuilder(dataset.schema()).build();

    assertThatThrownBy(() -> DatasetFile.write(empty, file)).hasMessageContaining("no rows");
    assertThat(scratch.toFile().list()).containsExactly("day.bin");
    assertThat(file).hasContent("yesterday");
  }

  @Test
  void shardsWithOtherBinsAreRefusedByName() throws IOException {
    List<Path> shards = List.of(scratch.resolve("a.bin"), scratch.resolve("b.bin"));
    DatasetFile.write(data.matrix().fit(parameters), shards.get(0));
    DatasetFile.write(data.matrix().fit(parameters.with("max_bin", 4)), shards.get(1));

    assertThat(DatasetFile.merge(List.of(shards.get(0), shards.get(0))).rows()).isEqualTo(2 * ROWS);
    assertThatThrownBy(() -> DatasetFile.merge(shards))
        .isInstanceOf(DataException.class)
        .hasMessageMatching(
            "cannot merge .*b.bin with .*a.bin: they have different bins for 'Column_.*");
  }

  @Test
  void everyCutIsFoundAndLocated() throws IOException {
    byte[] whole = Matrix.bytesOf(dataset);
    for (int length = 0; length < whole.length; length += 13) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> Matrix.read(cut))
          .isInstanceOf(DataException.class)
          .hasMessageMatching("test.bin is cut off in .* at byte \\d+.*");
    }
  }

  @Test
  void concatenatedAndForeignFilesAreRefused() throws IOException {
    byte[] one = Matrix.bytesOf(dataset);
    byte[] two = ByteBuffer.allocate(2 * one.length).put(one).put(one).array();

    assertThatThrownBy(() -> Matrix.read(two))
        .hasMessageContainingAll("byte " + one.length, "bins merge");
    assertThatThrownBy(() -> Matrix.read(Arrays.copyOf(one, one.length + 1)))
        .hasMessageContaining("corrupt");
    assertThatThrownBy(() -> Matrix.read(new byte[] {'1', '\t'}))
        .hasMessageContaining("not a LightGBM Dataset");
  }

  /** The format has no checksum, so damage may give another valid file, but never a crash. */
  @Test
  void damageIsRefusedOrLeavesAUsableDataset() throws IOException {
    byte[] whole = Matrix.bytesOf(dataset);
    int[] extremes = {-1, 0, 1, 255, 1 << 28, Integer.MAX_VALUE, Integer.MIN_VALUE};
    Random random = new Random(4);
    int rounds = Integer.getInteger("rounds", 3000);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      ByteBuffer damaged = ByteBuffer.wrap(whole.clone()).order(ByteOrder.LITTLE_ENDIAN);
      int at = random.nextInt(round % 2 == 0 ? 1000 : whole.length - 4);
      if (random.nextBoolean()) {
        damaged.putInt(at & ~3, RandomData.oneOf(random, extremes));
      } else {
        damaged.put(at, (byte) (whole[at] ^ (1 << random.nextInt(8))));
      }
      try {
        assertUsable(Matrix.read(damaged.array()));
      } catch (DataException e) {
        assertThat(e).hasMessageStartingWith("test.bin ");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(rounds / 3);
  }

  private static void assertUsable(Dataset read) {
    DatasetBuilder builder = new DatasetBuilder(read.schema());
    builder.add(read);
    Dataset copy = builder.build();
    for (int column : copy.schema().innerOrder()) {
      int greatest = IntStream.range(0, ROWS).map(copy.iterator(column)::get).max().orElseThrow();
      assertThat(greatest).isLessThan(copy.schema().mappers().get(column).binCount());
    }
  }
}
