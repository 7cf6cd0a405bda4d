package io.gristmill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.testing.Cli;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shared tasks' files as they were published, against the papers, seqeval and nervaluate. */
@Extra
class PublishedScoresTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @ParameterizedTest
  @CsvSource({
    "uh_ritual, 41.86",
    "spinningbytes.txt, 40.78",
    "sjtu_adapt.txt, 40.42",
    "arcada, 39.98",
    "flytxt, 38.35",
    "mic-cis.txt, 37.06",
    "drexel_cci, 26.30"
  })
  void wnut17(String submission, String f1) throws IOException {
    check(
        f1,
        Outside.data("chunks/wnut17/expected/" + submission.replace(".txt", "") + ".json"),
        Outside.data("chunks/wnut17/original/emerging.test.annotated"),
        Outside.data("chunks/wnut17/original/submissions/" + submission));
  }

  @Test
  void conll2000() throws IOException {
    check(
        "74.35",
        Outside.data("chunks/conll2000/expected/output.json"),
        Outside.data("chunks/conll2000/original/output.txt"));
  }

  private static void check(String f1, Path answers, Path... files) throws IOException {
    JsonNode expected = JSON.readTree(answers.toFile());
    assertThat(score(files)).contains("\nF1 " + f1 + " ");
    JsonNode lenient = JSON.readTree(score(files, "--json"));
    assertSame(lenient, expected.get("seqeval_default"));
    assertSame(
        JSON.readTree(score(files, "--json", "--scheme=IOB2", "--strict")),
        expected.get("seqeval_strict_IOB2"));
    assertThat(lenient.get("accuracy").asDouble())
        .isEqualTo(expected.get("equal_tags").asDouble() / expected.get("tokens").asDouble());

    JsonNode errors = lenient.get("errors");
    JsonNode spans = expected.at("/nervaluate/exact");
    assertThat(errors.get("missed")).isEqualTo(spans.get("missed"));
    assertThat(errors.get("spurious")).isEqualTo(spans.get("spurious"));
    assertThat(errors.get("wrong_boundary")).isEqualTo(spans.get("incorrect"));
    assertThat(errors.get("wrong_type").asInt() + lenient.get("correct").asInt())
        .isEqualTo(spans.get("correct").asInt());
  }

  private static void assertSame(JsonNode ours, JsonNode seqeval) {
    assertThat(ours.get("types")).hasSameSizeAs(seqeval.get("per_type"));
    for (String count : List.of("gold", "predicted", "correct")) {
      assertThat(ours.get(count)).isEqualTo(seqeval.get("overall").get(count));
      seqeval
          .get("per_type")
          .forEachEntry(
              (type, counts) ->
                  assertThat(ours.get("types").get(type).get(count)).isEqualTo(counts.get(count)));
    }
    for (String average : List.of("micro", "macro", "weighted")) {
      for (String ratio : List.of("precision", "recall", "f1")) {
        assertThat(ours.get(average.equals("micro") ? ratio : average + "_" + ratio).asDouble())
            .isCloseTo(seqeval.get("averages").get(average).get(ratio).asDouble(), within(1e-9));
      }
    }
  }

  private static String score(Path[] files, String... options) {
    return Cli.ok(Stream.of(new Object[] {"score"}, files, options).flatMap(Stream::of).toArray())
        .out();
  }
}
