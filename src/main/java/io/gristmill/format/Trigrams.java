package io.gristmill.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongIntHashMap;
import io.gristmill.SettingsException;
import io.gristmill.sample.Field;
import io.gristmill.sample.Ids;
import io.gristmill.sample.SparseColumn;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Counts the letter trigrams of a text, as DSSM does: "Kafka" gives #ka kaf afk fka ka#. A word is
 * a run of letters, digits and combining marks in any script, lower-cased and composed (NFC).
 */
final class Trigrams {
  private static final int EDGE = '#';
  private static final int LETTER_BITS = 21;
  private static final int LETTER_MASK = (1 << LETTER_BITS) - 1;

  private final LongIntHashMap vocabulary;
  private final int buckets;
  private final byte[] encoded = new byte[12];
  private int[] found = new int[0];
  private int count;

  Trigrams(Field field) {
    List<String> trigrams = field.vocabulary();
    if (trigrams.isEmpty() && field.dim() <= 0) {
      throw new SettingsException(
          "the text '" + field.source() + "' needs a vocabulary, or a number of hash buckets");
    }
    buckets = trigrams.isEmpty() ? field.dim() : 0;
    vocabulary = new LongIntHashMap(trigrams.size());
    for (int index = 0; index < trigrams.size(); index++) {
      vocabulary.put(
          trigrams.get(index).codePoints().asLongStream().reduce(0, Trigrams::slide), index);
    }
  }

  /** The one spelling of a text that its trigrams are taken from. */
  static String normalise(String text) {
    return Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
  }

  /** Writes the counts of well-formed UTF-8 text. A trigram outside the vocabulary is left out. */
  void write(byte[] bytes, int from, int to, SparseColumn column, int row) {
    if (!collect(bytes, from, to, false)) {
      byte[] normal = normalise(Bytes.text(bytes, from, to)).getBytes(UTF_8);
      collect(normal, 0, normal.length, true);
    }
    Arrays.sort(found, 0, count);
    column.setMissing(row);
    for (int first = 0, next; first < count; first = next) {
      next = first + 1;
      while (next < count && found[next] == found[first]) {
        next++;
      }
      column.add(row, found[first], next - first);
    }
  }

  /** Finds every trigram's index. Gives up on text that must be normalised as a whole first. */
  private boolean collect(byte[] bytes, int from, int to, boolean normal) {
    if (found.length < to - from) {
      found = new int[to - from + (to - from) / 2];
    }
    count = 0;
    long window = EDGE;
    for (int at = from; at <= to; ) {
      int codePoint = at < to ? Utf8.decode(bytes, at, to) : ' ';
      at += Utf8.length(codePoint);
      if (codePoint >= 0x80 && !normal && dependsOnNeighbours(codePoint)) {
        return false;
      }
      if (Character.isLetterOrDigit(codePoint) || isMark(codePoint)) {
        boolean wordStarts = window == EDGE;
        window = slide(window, Character.toLowerCase(codePoint));
        if (!wordStarts) {
          add(window);
        }
      } else if (window != EDGE) {
        add(slide(window, EDGE));
        window = EDGE;
      }
    }
    return true;
  }

  private void add(long trigram) {
    int index = buckets == 0 ? vocabulary.getOrDefault(trigram, -1) : bucket(trigram);
    if (index >= 0) {
      found[count++] = index;
    }
  }

  private int bucket(long trigram) {
    int end = 0;
    for (int shift = 2 * LETTER_BITS; shift >= 0; shift -= LETTER_BITS) {
      end = Utf8.encode((int) (trigram >>> shift) & LETTER_MASK, encoded, end);
    }
    return Ids.bucket(encoded, 0, end, buckets);
  }

  /** A window holds the last three code points. */
  private static long slide(long window, long codePoint) {
    return (window << LETTER_BITS | codePoint) & Long.MAX_VALUE;
  }

  /** Whether lower-casing this code point alone may differ from normalising the whole text. */
  private static boolean dependsOnNeighbours(int codePoint) {
    return isMark(codePoint)
        || codePoint == 'İ'
        || codePoint == 'Σ'
        || (codePoint >= 0x0370 && codePoint <= 0x0387) // Greek signs with a second code point
        || (codePoint >= 0x0900 && codePoint <= 0x11ff) // Indic scripts to Korean jamo
        || (codePoint >= 0x1f00 && codePoint <= 0x1fff) // polytonic Greek
        || (codePoint >= 0xf900 && codePoint <= 0xfb4f) // compatibility forms
        || codePoint >= 0x2f800;
  }

  private static boolean isMark(int codePoint) {
    int type = Character.getType(codePoint);
    boolean variationSelector = codePoint >= 0xfe00 && codePoint <= 0xfe0f;
    return (type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK)
        && !variationSelector;
  }
}
