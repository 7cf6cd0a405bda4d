package io.gristmill.chunk;

import static io.gristmill.chunk.ChunkSettings.LENIENT;
import static io.gristmill.chunk.Sequences.count;
import static io.gristmill.chunk.Sequences.damaged;
import static io.gristmill.chunk.Sequences.tags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gristmill.DataException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountsTest {

  @ParameterizedTest
  @CsvSource({
    // gold, predicted, then: correct, wrong type, wrong boundary, missed, spurious
    "B-X I-X,     B-X I-X,     1, 0, 0, 0, 0",
    "B-X I-X,     I-X I-X,     1, 0, 0, 0, 0",
    "B-X I-X,     B-Y I-Y,     0, 1, 0, 0, 0",
    "B-X I-X,     O B-Y,       0, 0, 1, 0, 0",
    "B-X I-X,     B-X B-X,     0, 0, 1, 0, 1",
    "B-X B-X,     B-X I-X,     0, 0, 1, 1, 0",
    "B-X O O,     O O B-X,     0, 0, 0, 1, 1",
  })
  void saysWhyChunksWereWrong(
      String gold, String predicted, long correct, long type, long boundary, long miss, long spur) {
    Tally all = count(LENIENT, gold, predicted).overall();
    assertThat(
            List.of(
                all.correct(), all.wrongType(), all.wrongBoundary(), all.missed(), all.spurious()))
        .containsExactly(correct, type, boundary, miss, spur);
  }

  @Test
  void averagesAsSeqevalDoes() {
    // X is 3/2/2 in gold/predicted/correct, Y 1/1/1 and Z 0/1/0.
    Counts counts = count(LENIENT, "B-X B-X B-X B-Y O", "B-X B-X O B-Y B-Z");
    assertThat(counts.overall().f1()).isEqualTo(0.75);
    assertThat(counts.overall().accuracy()).isEqualTo(0.6);
    assertThat(Average.macro(counts.types().values()).f1()).isCloseTo(0.60, within(1e-12));
    assertThat(Average.weighted(counts.types().values()).f1()).isCloseTo(0.85, within(1e-12));
    assertThat(counts.types().values().stream().map(Tally::recall))
        .containsExactly(2.0 / 3, 1.0, null);
  }

  @Test
  void aRatioWithNothingToDivideByIsNull() {
    Counts counts = count(LENIENT, "O O", "O O");
    assertThat(counts.overall().f1()).isNull();
    assertThat(counts.f1Interval()).isNull();
    assertThat(Average.macro(counts.types().values())).isEqualTo(new Average(null, null, null));
  }

  @Test
  void excludedTypesLeaveAllCountsAfterSegmenting() {
    ChunkSettings withoutY = new ChunkSettings(Scheme.IOB, false, false, Set.of("Y"), Map.of());
    Tally all = count(withoutY, "B-X I-X B-Y", "B-Y I-Y B-Y").overall();
    assertThat(List.of(all.gold(), all.predicted(), all.correct())).containsExactly(1L, 0L, 0L);
  }

  @Test
  void aPairThatCannotBeScoredChangesNothing() {
    Counts counts = new Counts();
    ChunkCounter counter = new ChunkCounter(LENIENT);
    Map.of("O", "2 gold tags but 1 predicted", "O -100", "padding", "0 1", "--labels")
        .forEach(
            (predicted, reason) ->
                assertThatThrownBy(() -> counter.count(tags("B-X O"), tags(predicted), counts))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(reason));
    assertThat(counts.isEmpty()).isTrue();
  }

  @Test
  void correctChunksAreThoseInBothSets() {
    Random random = new Random(2);
    ChunkCounter counter = new ChunkCounter(LENIENT);
    for (int round = 0; round < 2000; round++) {
      List<String> gold = Sequences.random(random, random.nextInt(150), 2);
      List<String> predicted = damaged(random, gold, 2);
      List<Chunk> goldChunks = counter.chunks(gold);
      List<Chunk> predictedChunks = counter.chunks(predicted);
      Counts counts = new Counts();
      counter.count(gold, predicted, counts);
      Tally all = counts.overall();
      assertThat(all.gold()).isEqualTo(goldChunks.size());
      assertThat(all.predicted()).isEqualTo(predictedChunks.size());
      assertThat(all.correct())
          .isEqualTo(goldChunks.stream().filter(predictedChunks::contains).count());
      assertThat(all.gold() - all.missed()).isEqualTo(all.predicted() - all.spurious());
    }
  }

  @Test
  void labelsCountedInBlocksEqualSequencesCountedOneByOne() {
    Random random = new Random(7);
    List<String> types = List.of("X", "Y", "Z");
    List<Scheme> schemes = List.of(Scheme.PLAIN, Scheme.IOB, Scheme.IOE, Scheme.IOBES);
    for (int round = 0; round < 120; round++) {
      Scheme scheme = schemes.get(round % schemes.size());
      ChunkSettings settings =
          new ChunkSettings(scheme, round % 7 == 0, false, Set.of("Z"), Map.of())
              .withPaddleTypes(types);
      int outside = types.size() * Math.max(1, scheme.prefixes.length());
      int[] offsets = random.ints(round % 5 == 0 ? 2 : 900, 0, 9000).sorted().toArray();
      int[] gold = random.ints(9000, 0, 2 * outside).map(n -> Math.min(n, outside)).toArray();
      int[] predicted =
          Arrays.stream(gold)
              .map(n -> random.nextInt(9) > 0 ? n : random.nextInt(outside + 1))
              .toArray();
      gold[random.nextInt(gold.length)] = -100;

      Counts expected = new Counts();
      ChunkCounter counter = new ChunkCounter(settings);
      for (int i = 1; i < offsets.length; i++) {
        counter.clear();
        for (int at = offsets[i - 1]; at < offsets[i]; at++) {
          counter.gold().addLabel(gold[at]);
          counter.predicted().addLabel(predicted[at]);
        }
        counter.addTo(expected);
      }
      Counts counts = new Counts();
      counter.count(gold, predicted, offsets, counts);
      assertThat(counts).isEqualTo(expected);
    }
  }

  @Test
  void partsFromDifferentCountersAddAndSubtractExactly() throws IOException {
    Random random = new Random(3);
    Counts whole = new Counts();
    Counts merged = new Counts();
    List<Counts> parts = new ArrayList<>();
    ChunkCounter counter = new ChunkCounter(LENIENT);
    for (int round = 0; round < 200; round++) {
      List<String> gold = Sequences.random(random, random.nextInt(12), 9);
      counter.count(gold, damaged(random, gold, 9), whole);
      ChunkCounter elsewhere = new ChunkCounter(LENIENT);
      elsewhere.predicted().restore(counter.predicted().store());
      elsewhere.gold().restore(counter.gold().store());
      Counts part = new Counts();
      elsewhere.addTo(part);
      parts.add(part);
      merged.add(storedAndRead(part));
    }
    assertThat(merged).isEqualTo(whole);
    assertThat(merged.f1Interval()).isEqualTo(whole.f1Interval());
    parts.forEach(merged::subtract);
    assertThat(merged.isEmpty()).isTrue();
  }

  @Test
  void endlessTypesGoUnderOtherAndStillDoNotMatchEachOther() throws IOException {
    Counts counts = new Counts(2);
    ChunkCounter counter = new ChunkCounter(LENIENT);
    for (int i = 0; i < 20_000; i++) {
      counter.count(tags("B-a" + i + " B-a" + i), tags("B-a" + i + " B-b" + i), counts);
    }
    assertThat(counts.types()).containsOnlyKeys("a0", "b0", Counts.OTHER);
    assertThat(counts.overall().correct()).isEqualTo(20_000);
    assertThat(counts.overall().wrongType()).isEqualTo(20_000);
    assertThat(storedAndRead(counts)).isEqualTo(counts.copy()).isEqualTo(counts);
  }

  private static Counts storedAndRead(Counts counts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    counts.write(new DataOutputStream(bytes));
    return Counts.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
  }
}
