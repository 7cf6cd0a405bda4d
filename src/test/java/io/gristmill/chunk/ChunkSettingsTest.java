package io.gristmill.chunk;

import static io.gristmill.chunk.Sequences.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.SettingsException;
import io.gristmill.config.Section;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkSettingsTest {

  @Test
  void bothNumberingsScoreLikeTheTagsTheyStandFor() {
    Counts expected = count(ChunkSettings.LENIENT, "B-PER I-PER O B-LOC", "B-PER I-PER B-LOC O");
    ChunkSettings listed = read("{labels: [O, B-PER, I-PER, B-LOC, I-LOC]}");
    ChunkSettings paddles = read("{scheme: IOB, paddle_types: [PER, LOC]}");
    assertThat(count(listed, "-100 1 -100 2 0 3", "3 1 1 2 3 0")).isEqualTo(expected);
    assertThat(count(paddles, "0 1 4 2 -100", "0 1 2 4 -100")).isEqualTo(expected);
    assertThatThrownBy(() -> count(paddles, "5", "4")).hasMessageContaining("from 0 to 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {schem: IOB}                                  | chunks.schem: unknown key
          {scheme: IBO}                                 | chunks.scheme: expected one of
          {strict: true}                                | chunks.strict: strict decoding needs
          {paddle_types: [X]}                           | depends on the scheme
          {scheme: IOB, labels: [O], paddle_types: [X]} | not both
          {scheme: IOB, labels: [O, S-X]}               | chunks.labels: among the labels, the tag
          {labels: {0: O, 1: B-X}}                      | chunks.labels.0: expected this model
          """)
  void refuses(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message);
  }

  private static ChunkSettings read(String yaml) {
    return ChunkSettings.read(
        Section.parse(Path.of("job.yaml"), "chunks: " + yaml).section("chunks"));
  }
}
