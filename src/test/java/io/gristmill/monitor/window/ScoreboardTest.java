package io.gristmill.monitor.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.chunk.ChunkCounter;
import io.gristmill.chunk.ChunkSettings;
import io.gristmill.chunk.Counts;
import io.gristmill.chunk.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreboardTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final ChunkCounter counter = new ChunkCounter(ChunkSettings.LENIENT);
  private Scoreboard scoreboard;
  private Updates updates;

  @ParameterizedTest
  @ValueSource(ints = {1, 6, 300})
  void closingReadsEachPaneTwiceHoweverManyAWindowHolds(int panes) {
    open(new Window("w", panes * 10L, 10), score -> {});
    for (long time = 0; time < 10_000; time += 10) {
      add("v1", time, sums("PER"));
    }
    scoreboard.flush();
    storage.reads = 0;

    scoreboard.finish();

    assertThat(storage.reads).isEqualTo(2 * 1000);
    assertThat(storage.panes).isZero();
  }

  @Test
  void onlyWhatHasChangedIsWrittenAgain() {
    List<String> written = new ArrayList<>();
    open(
        new Window("w", 20, 10),
        score ->
            written.add(
                score.model()
                    + " "
                    + score.windowName()
                    + " "
                    + score.end()
                    + (score.trailing() ? " trailing" : "")));
    add("v1", 5, sums("PER"));
    add("v2", 5, sums("PER"));
    scoreboard.flush();
    written.clear();

    add("v1", 45, sums("PER"));
    scoreboard.flush();
    scoreboard.flush();

    assertThat(written).containsExactly("v1 w 50", "v1 w 60 trailing", "v1 total 45");
  }

  @Test
  void modelsWithManyChangedWindowsTakeTurnsEvenAcrossARestart() {
    Window window = new Window("w", 1000, 10);
    List<String> written = new ArrayList<>();
    Consumer<Score> out =
        score -> written.add(score.model() + " " + score.windowName() + " " + score.end());
    open(window, out);
    for (int model = 0; model < 300; model++) {
      add("v" + model, 5, sums("PER"));
    }
    scoreboard.flush();
    assertThat(written).filteredOn(key -> key.contains("total")).hasSize(300);
    assertThat(written).hasSizeLessThan(300 * 50);

    open(window, out);
    storage.totals.forEach(scoreboard::restore);
    scoreboard.flush();
    scoreboard.flush();

    assertThat(new TreeSet<>(written)).hasSameSizeAs(written).hasSize(300 * 101);
  }

  @Test
  void typesPastTheLimitAreAddedAndRetractedUnderOther() {
    List<Map<String, Tally>> types = new ArrayList<>();
    open(new Window("w", 20, 10), score -> types.add(score.sums().counts().types()));
    for (int type = 0; type < Counts.MAX_TYPES + 50; type++) {
      add("v1", 0, sums("T" + type));
    }
    // A pane of its own has room for this type, but the model has not.
    add("v1", 10, sums("LAST"));
    Sums retraction = new Sums();
    retraction.subtract(sums("LAST"));
    add("v1", 0, retraction);

    scoreboard.finish();

    assertThat(types)
        .extracting(each -> each.get(Counts.OTHER).gold())
        .containsExactly(49L, 50L, 1L, 50L);
    assertThat(types).extracting(Map::size).containsExactly(1001, 1001, 1, 1001);
  }

  @Test
  void aPaneSetAgreesWithASortedSet() {
    Random random = new Random(0);
    PaneSet panes = new PaneSet();
    TreeSet<Long> expected = new TreeSet<>();
    for (int step = 0; step < 20_000; step++) {
      long number = random.nextLong(-300, 300);
      if (random.nextInt(40) == 0) {
        panes.add(number);
        expected.add(number);
      } else {
        assertThat(panes.contains(number)).isEqualTo(expected.remove(number));
        panes.remove(number);
      }
      Long next = expected.ceiling(number);
      assertThat(panes.next(number)).isEqualTo(next == null ? PaneSet.NONE : next);
    }
  }

  private void open(Window window, Consumer<Score> out) {
    scoreboard = new Scoreboard(List.of(window), storage, out);
    updates = new Updates(List.of(window));
  }

  private void add(String model, long time, Sums sums) {
    updates.add(model, time, sums);
    updates.drain(scoreboard::add);
  }

  private Sums sums(String type) {
    Sums sums = new Sums();
    counter.count(List.of("B-" + type), List.of("B-" + type), sums.counts());
    return sums;
  }
}
