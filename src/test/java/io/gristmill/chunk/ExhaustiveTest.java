package io.gristmill.chunk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every sequence of up to four tags, against Paddle's and seqeval's chunks. */
@Extra
class ExhaustiveTest {
  private static final List<String> TYPES = List.of("X", "Y");

  @ParameterizedTest
  @ValueSource(strings = {"plain", "IOB", "IOE", "IOBES"})
  void lenientChunksEqualPaddles(String scheme) throws IOException {
    ChunkCounter counter =
        new ChunkCounter(ChunkSettings.of(Scheme.named(scheme), false).withPaddleTypes(TYPES));
    for (JsonNode line : lines("paddle-" + scheme)) {
      assertThat(counter.chunks(texts(line, "tags"))).as("%s", line).isEqualTo(segments(line));
      assertThat(counter.chunks(texts(line, "labels"))).as("%s", line).isEqualTo(segments(line));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"IOB1", "IOB2", "IOE2", "IOBES", "BILOU"})
  void strictChunksEqualSeqevals(String scheme) throws IOException {
    ChunkCounter counter = new ChunkCounter(ChunkSettings.of(Scheme.named(scheme), true));
    for (JsonNode line : lines("seqeval-strict-" + scheme)) {
      assertThat(counter.chunks(texts(line, "tags"))).as("%s", line).isEqualTo(segments(line));
    }
  }

  @Test
  void strictIoe1AddsOnlyTheLoneEsThatSeqevalLoses() throws IOException {
    ChunkCounter counter = new ChunkCounter(ChunkSettings.of(Scheme.IOE1, true));
    for (JsonNode line : lines("seqeval-strict-IOE1")) {
      List<String> tags = texts(line, "tags");
      List<Chunk> ours = new ArrayList<>(counter.chunks(tags));
      assertThat(ours.containsAll(segments(line))).as("%s", line).isTrue();
      ours.removeAll(segments(line));
      assertThat(ours)
          .allMatch(
              chunk ->
                  tags.get(chunk.first()).startsWith("E")
                      && tags.get(chunk.first() + 1).endsWith(chunk.type()));
    }
  }

  private static List<JsonNode> lines(String name) throws IOException {
    try (InputStream in =
        LocalFiles.open(Outside.data("chunks/exhaustive/" + name + ".jsonl.gz"))) {
      List<JsonNode> lines =
          new ObjectMapper()
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(new String(in.readAllBytes(), UTF_8))
              .readAll();
      assertThat(lines).hasSizeGreaterThan(120);
      return lines;
    }
  }

  private static List<String> texts(JsonNode line, String field) {
    return line.get(field).valueStream().map(JsonNode::asText).toList();
  }

  private static List<Chunk> segments(JsonNode line) {
    return line.get("segments")
        .valueStream()
        .map(s -> new Chunk(s.get(0).asInt(), s.get(1).asInt(), TYPES.get(s.get(2).asInt())))
        .toList();
  }
}
