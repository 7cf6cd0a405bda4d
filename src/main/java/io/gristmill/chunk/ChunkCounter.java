package io.gristmill.chunk;

import io.gristmill.DataException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares gold tags with predicted ones, a sequence at a time, making no objects as it goes. One
 * thread may use it.
 *
 * <pre>{@code
 * Counts counts = new Counts();
 * ChunkCounter counter = new ChunkCounter(ChunkSettings.LENIENT);
 * counter.count(List.of("B-PER", "O"), List.of("B-PER", "B-LOC"), counts);
 * counts.overall().f1(); // 0.667
 * }</pre>
 *
 * <p>To count from bytes: {@link #clear}, fill {@link #gold} and {@link #predicted}, and call
 * {@link #addTo}. A pair that cannot be scored is a {@link DataException}, and changes no count.
 */
public final class ChunkCounter {
  /** Past this many names the lexicon starts again, so that endless names cannot fill memory. */
  private static final int MAX_LEARNED = 1 << 14;

  private final ChunkSettings settings;
  private final Tags gold;
  private final Tags predicted;
  private final Segments goldChunks = new Segments();
  private final Segments predictedChunks = new Segments();
  private Lexicon lexicon;

  public ChunkCounter(ChunkSettings settings) {
    this.settings = settings;
    lexicon = newLexicon(settings);
    gold = new Tags(lexicon);
    predicted = new Tags(lexicon);
  }

  public Tags gold() {
    return gold;
  }

  public Tags predicted() {
    return predicted;
  }

  /** Empties both sides. Call it before each pair. */
  public void clear() {
    if (lexicon.learned() > MAX_LEARNED) {
      lexicon = newLexicon(settings);
    }
    gold.clear(lexicon);
    predicted.clear(lexicon);
  }

  /** Gives the integer tags on both sides their meaning, by the labels of this model if any. */
  public void useLabelsOf(@Nullable String model) {
    if (gold.hasPendingLabels() || predicted.hasPendingLabels()) {
      int[] numbering = numberingOf(model);
      gold.resolveLabels(numbering);
      predicted.resolveLabels(numbering);
    }
  }

  /** Checks that the pair can be scored, and takes out the positions that gold marks as padding. */
  public void align() {
    if (gold.length != predicted.length) {
      throw new DataException(
          "there are %s gold tags but %s predicted; each token needs one of each"
              .formatted(gold.length, predicted.length));
    }
    if ((gold.signs | predicted.signs) < 0) {
      useLabelsOf(null);
      removePadding();
    }
  }

  /** Adds the pair to the counts. */
  public void addTo(Counts counts) {
    align();
    segment(gold, goldChunks);
    segment(predicted, predictedChunks);
    int wrongTags = wrongTags(0, gold.length);
    int correct = match(counts, wrongTags > 0);
    counts.addSequence(gold.length, wrongTags, correct, goldChunks.count + predictedChunks.count);
  }

  /** Adds one pair of sequences to the counts. */
  public void count(List<String> goldTags, List<String> predictedTags, Counts counts) {
    clear();
    goldTags.forEach(gold::add);
    predictedTags.forEach(predicted::add);
    addTo(counts);
  }

  /**
   * Adds many pairs of sequences of integer tags to the counts. Sequence {@code i} lies from {@code
   * offsets[i]} up to {@code offsets[i + 1]} in both arrays.
   */
  public void count(int[] goldLabels, int[] predictedLabels, int[] offsets, Counts counts) {
    for (int sequence = 0; sequence + 1 < offsets.length; sequence++) {
      clear();
      for (int i = offsets[sequence]; i < offsets[sequence + 1]; i++) {
        gold.addLabel(goldLabels[i]);
        predicted.addLabel(predictedLabels[i]);
      }
      addTo(counts);
    }
  }

  /** The chunks that a sequence of tags holds, with padding left out. */
  public List<Chunk> chunks(List<String> tags) {
    count(tags, tags, new Counts());
    return IntStream.range(0, goldChunks.count)
        .mapToObj(
            i ->
                new Chunk(
                    goldChunks.begins[i],
                    goldChunks.ends[i] - 1,
                    lexicon.types().text(goldChunks.types[i])))
        .toList();
  }

  private static Lexicon newLexicon(ChunkSettings settings) {
    return new Lexicon(settings.scheme(), settings.suffix(), settings.exclude());
  }

  private int[] numberingOf(@Nullable String model) {
    List<String> labels = model == null ? null : settings.labels().get(model);
    labels = labels == null ? settings.labels().get(ChunkSettings.EVERY_MODEL) : labels;
    if (labels != null) {
      return lexicon.numbering(labels);
    }
    if (settings.labels().isEmpty()) {
      throw new DataException(
          "the tags are integers, and a guess at their numbering could score wrongly; give it with"
              + " --labels or --paddle-types (in a job: chunks.labels or chunks.paddle_types)");
    }
    throw new DataException(
        "the tags are integers, but chunks.labels has no list for "
            + (model == null ? "records without a model" : "the model '" + model + "'")
            + "; add one, or one for all the rest under \"*\"");
  }

  private void removePadding() {
    for (int i = 0; i < gold.length; i++) {
      if (predicted.tags[i] == Tag.PADDING && gold.tags[i] != Tag.PADDING) {
        throw new DataException(
            "predicted tag " + (i + 1) + " is -100 (padding), but the gold tag there is not");
      }
    }
    int kept = 0;
    for (int i = 0; i < gold.length; i++) {
      if (gold.tags[i] != Tag.PADDING) {
        gold.tags[kept] = gold.tags[i];
        predicted.tags[kept++] = predicted.tags[i];
      }
    }
    gold.length = predicted.length = kept;
    gold.signs = predicted.signs = 0;
  }

  private void segment(Tags side, Segments chunks) {
    chunks.find(side.tags, side.length, lexicon.firstCountedType);
    if (settings.strict()) {
      chunks.keepWellFormed(settings.scheme().strictRule, side.tags, side.length);
    }
  }

  private int wrongTags(int from, int to) {
    int wrong = 0;
    for (int i = from; i < to; i++) {
      wrong += -(gold.tags[i] ^ predicted.tags[i]) >>> 31;
    }
    return wrong;
  }

  /**
   * Pairs each predicted chunk with the first free gold chunk that it overlaps, as SemEval-2013's
   * scorer does, and returns how many pairs are correct.
   */
  private int match(Counts counts, boolean tagsDiffer) {
    Segments g = goldChunks;
    Segments p = predictedChunks;
    int correct = 0;
    int next = 0;
    for (int i = 0; i < g.count; i++) {
      while (next < p.count && p.ends[next] <= g.begins[i]) {
        counts.addPredicted(lexicon, p.types[next++], Cell.SPURIOUS);
      }
      int outcome = Cell.MISSED;
      if (next < p.count && p.begins[next] < g.ends[i]) {
        if (p.begins[next] != g.begins[i] || p.ends[next] != g.ends[i]) {
          outcome = Cell.WRONG_BOUNDARY;
        } else {
          outcome = p.types[next] == g.types[i] ? Cell.CORRECT : Cell.WRONG_TYPE;
        }
        if (outcome == Cell.CORRECT) {
          correct++;
        } else {
          counts.addPredicted(lexicon, p.types[next], Cell.MISPREDICTED);
        }
        next++;
      }
      int wrongTags = tagsDiffer ? wrongTags(g.begins[i], g.ends[i]) : 0;
      counts.addGold(lexicon, g.types[i], outcome, g.ends[i] - g.begins[i], wrongTags);
    }
    while (next < p.count) {
      counts.addPredicted(lexicon, p.types[next++], Cell.SPURIOUS);
    }
    return correct;
  }
}
