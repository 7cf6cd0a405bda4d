package io.gristmill.chunk;

/** Matches the chunks of gold tags with those of predicted ones. */
final class Comparison {
  private final ChunkCursor gold;
  private final ChunkCursor predicted;

  /** How many chunks of the last comparison were correct. */
  int correct;

  /** How many of its gold and predicted chunks were not. */
  int incorrect;

  Comparison(ChunkSettings settings) {
    gold = new ChunkCursor(settings);
    predicted = new ChunkCursor(settings);
  }

  /**
   * Counts the chunks of each type, and returns how many tags differ. Each predicted chunk is
   * paired with the first free gold chunk that it overlaps, as in SemEval-2013's scorer.
   */
  int run(Tags goldTags, Tags predictedTags, Counts counts) {
    counts.numberTypesBy(goldTags.lexicon);
    int wrongTags = goldTags.differences(predictedTags, 0, goldTags.length);
    correct = 0;
    incorrect = 0;
    gold.start(goldTags);
    predicted.start(predictedTags);
    while (gold.begin != ChunkCursor.PAST_END || predicted.begin != ChunkCursor.PAST_END) {
      if (predicted.end <= gold.begin) {
        passPrediction(Cell.SPURIOUS, counts);
      } else {
        int wrong = wrongTags == 0 ? 0 : goldTags.differences(predictedTags, gold.begin, gold.end);
        passGold(wrong, counts);
      }
    }
    return wrongTags;
  }

  private void passGold(int wrongTags, Counts counts) {
    int outcome = outcome();
    counts.addGold(gold.type, outcome, 1, gold.end - gold.begin, wrongTags);
    gold.advance();
    if (outcome == Cell.CORRECT) {
      correct++;
      predicted.advance();
    } else {
      incorrect++;
      if (outcome != Cell.MISSED) {
        passPrediction(Cell.MISPREDICTED, counts);
      }
    }
  }

  private void passPrediction(int outcome, Counts counts) {
    counts.addPredicted(predicted.type, outcome);
    incorrect++;
    predicted.advance();
  }

  private int outcome() {
    if (predicted.begin >= gold.end) {
      return Cell.MISSED;
    }
    if (predicted.begin != gold.begin || predicted.end != gold.end) {
      return Cell.WRONG_BOUNDARY;
    }
    return predicted.type == gold.type ? Cell.CORRECT : Cell.WRONG_TYPE;
  }
}
