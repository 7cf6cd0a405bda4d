package io.gristmill.chunk;

import static io.gristmill.chunk.Sequences.tags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemeTest {

  // The strict rows are seqeval 1.2.2's answers, but for the last, where it loses a valid chunk.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          any   | false | O I-X I-X           | X1-2
          any   | false | B-X I-Y             | X0-0 Y1-1
          any   | false | E-X I-X             | X0-0 X1-1
          any   | false | B-X L-X U-X U-X     | X0-1 X2-2 X3-3
          any   | false | S-X M-X E-X         | X0-0 X1-2
          any   | false | b-x i-x o B_x       | x0-1 x3-3
          any   | false | PER-B PER-I a-b-S   | PER0-1 a-b2-2
          any   | false | B-creative-work     | creative-work0-0
          any   | false | B I O B             | _0-1 _3-3
          any   | false | B-X -100 I-X        | X0-1
          plain | false | ORG ORG O ORG I-LOC | ORG0-1 ORG3-3 LOC4-4
          bio   | true  | O I-X I-X B-X I-Y   | X3-3
          IOB1  | true  | B-X I-X             | X1-1
          IOB1  | true  | I-X B-X B-Y         | X0-0
          IOE2  | true  | E-X I-X             | X0-0
          IOBES | true  | B-X B-X E-X I-X S-X | X1-2 X4-4
          BILOU | true  | B-X L-X B-X I-X     | X0-1
          IOE1  | true  | I-X E-X             | ''
          IOE1  | true  | E-X I-X             | X0-0 X1-1
          """)
  void findsChunks(String scheme, boolean strict, String tags, String expected) {
    assertThat(chunks(ChunkSettings.of(Scheme.named(scheme), strict), tags)).isEqualTo(expected);
  }

  @Test
  void theSuffixSettingDecidesTagsThatReadBothWays() {
    ChunkSettings suffix = new ChunkSettings(Scheme.IOB, false, true, Set.of(), Map.of());
    assertThat(chunks(suffix, "E-MAIL-B E-MAIL-I")).isEqualTo("E-MAIL0-1");
    assertThat(chunks(ChunkSettings.LENIENT, "B-VITAMIN-E")).isEqualTo("VITAMIN-E0-0");
    for (String tags : List.of("DNA-B B-cell-B", "B-cell-B DNA-B")) {
      assertThatThrownBy(() -> chunks(ChunkSettings.LENIENT, tags))
          .hasMessageContaining("--suffix");
    }
  }

  @ParameterizedTest
  @CsvSource({"any,PER", "any,X-PER", "any,B-", "IOB,S-PER", "IOE,B-PER", "plain,B-PER", "any,-7"})
  void namesATagThatDoesNotFit(String scheme, String tag) {
    assertThatThrownBy(() -> chunks(ChunkSettings.of(Scheme.named(scheme), false), "O " + tag))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(tag);
  }

  /** Each row gives the prefix of a single, first, middle and last token; * only beside a twin. */
  @ParameterizedTest
  @CsvSource({
    "IOB2,BBII",
    "IOB1,**II",
    "IOE2,EIIE",
    "IOE1,*II*",
    "IOBES,SBIE",
    "BILOU,UBIL",
    "BMES,SBME",
    "BMEOW,WBME"
  })
  void readsBackEveryWellFormedSequence(String scheme, String prefixes) {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<Chunk> chunks = new ArrayList<>();
      for (int at = random.nextInt(2); at < 9; ) {
        int last = at + random.nextInt(3);
        chunks.add(new Chunk(at, last, random.nextBoolean() ? "X" : "Y"));
        at = last + 1 + random.nextInt(2);
      }
      List<String> tags = encode(chunks, prefixes, scheme.charAt(2));
      for (boolean strict : List.of(false, true)) {
        ChunkCounter counter = new ChunkCounter(ChunkSettings.of(Scheme.named(scheme), strict));
        assertThat(counter.chunks(tags)).as("%s", tags).isEqualTo(chunks);
      }
    }
  }

  private static List<String> encode(List<Chunk> chunks, String prefixes, char parting) {
    List<String> tags = new ArrayList<>();
    for (Chunk chunk : chunks) {
      while (tags.size() < chunk.first()) {
        tags.add("O");
      }
      boolean besideTwin =
          chunks.stream()
              .filter(other -> other.type().equals(chunk.type()))
              .anyMatch(
                  other ->
                      parting == 'B'
                          ? other.last() + 1 == chunk.first()
                          : other.first() - 1 == chunk.last());
      for (int i = chunk.first(); i <= chunk.last(); i++) {
        boolean last = i == chunk.last();
        char prefix = prefixes.charAt(i == chunk.first() ? (last ? 0 : 1) : (last ? 3 : 2));
        tags.add((prefix != '*' ? prefix : besideTwin ? parting : 'I') + "-" + chunk.type());
      }
    }
    return tags;
  }

  private static String chunks(ChunkSettings settings, String tags) {
    return new ChunkCounter(settings)
        .chunks(tags(tags)).stream()
            .map(chunk -> chunk.type() + chunk.first() + "-" + chunk.last())
            .collect(Collectors.joining(" "));
  }
}
