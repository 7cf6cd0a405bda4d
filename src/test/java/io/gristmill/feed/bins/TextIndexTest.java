package io.gristmill.feed.bins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.sample.Field;
import io.gristmill.sample.Kind;
import io.gristmill.sample.Rows;
import io.gristmill.sample.Schema;
import io.gristmill.sample.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TextIndexTest {
  /** So few letters that texts often differ only in length, or in a zero or a high last byte. */
  private static final byte[] LETTERS = {0, 'a', (byte) 0xff};

  @Test
  void agreesWithAMapOnTextsThatAreNearlyEqual() {
    SplittableRandom random = new SplittableRandom(1);
    Rows rows = new Rows(new Schema(List.of(Field.feature("text", Kind.CATEGORY, 0))));
    rows.begin();
    TextColumn column = rows.texts(0);
    TextIndex index = new TextIndex();
    Map<String, Integer> places = new HashMap<>(Map.of("", 0));
    for (int trial = 0; trial < 30_000; trial++) {
      byte[] bytes = new byte[random.nextInt(12)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = LETTERS[random.nextInt(LETTERS.length)];
      }
      String text = new String(bytes, ISO_8859_1);
      column.set(0, bytes, 0, bytes.length);

      assertThat(index.find(column, 0)).isEqualTo(places.getOrDefault(text, 0));
      if (random.nextBoolean()) {
        places.putIfAbsent(text, places.size());
        assertThat(index.add(column, 0)).isEqualTo(places.get(text));
      }
    }
  }
}
