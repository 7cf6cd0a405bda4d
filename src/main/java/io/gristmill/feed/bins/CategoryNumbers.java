package io.gristmill.feed.bins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gristmill.sample.Rows;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers the texts of one sampled column from 0: first those that are known already, and then the
 * others by frequency. Ties go by their bytes, so the order of the rows does not matter.
 */
final class CategoryNumbers {
  /** Not NaN, which counts as the category 0 under {@code use_missing=false}. */
  private static final double MISSING = -1;

  private final TextIndex texts;
  private final int[] placeOfRow;
  private final int[] placeOfNumber;
  private final double[] numberOfPlace;

  CategoryNumbers(List<String> known, Collection<Rows> sample, int column) {
    texts = TextIndex.of(known);
    placeOfRow = new int[sample.stream().mapToInt(Rows::size).sum()];
    int next = 0;
    for (Rows rows : sample) {
      for (int row = 0; row < rows.size(); row++) {
        placeOfRow[next++] = texts.add(rows.texts(column), row);
      }
    }
    int[] counts = new int[texts.size() + 1];
    for (int place : placeOfRow) {
      counts[place]++;
    }
    Comparator<Integer> byFrequency =
        (a, b) ->
            counts[a] != counts[b] ? Integer.compare(counts[b], counts[a]) : texts.compare(a, b);
    IntStream fresh =
        IntStream.rangeClosed(known.size() + 1, texts.size())
            .boxed()
            .sorted(byFrequency)
            .mapToInt(Integer::intValue);
    placeOfNumber = IntStream.concat(IntStream.rangeClosed(1, known.size()), fresh).toArray();
    numberOfPlace = new double[counts.length];
    numberOfPlace[0] = MISSING;
    for (int number = 0; number < placeOfNumber.length; number++) {
      numberOfPlace[placeOfNumber[number]] = number;
    }
  }

  /** The numbers of some rows of the sample; negative for a missing text. */
  double[] of(int firstRow, int rows) {
    double[] numbers = new double[rows];
    for (int row = 0; row < rows; row++) {
      numbers[row] = numberOfPlace[placeOfRow[firstRow + row]];
    }
    return numbers;
  }

  /** The texts with the lowest numbers. */
  List<String> first(int count) {
    return Arrays.stream(placeOfNumber, 0, count)
        .mapToObj(place -> new String(texts.bytes(place), UTF_8))
        .toList();
  }
}
