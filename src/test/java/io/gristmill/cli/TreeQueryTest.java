package io.gristmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Cli;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import io.gristmill.tree.TreeFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeQueryTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Each query is followed by its answer, for a tree whose fourth leaf has id 2^64 - 1. */
  private static final List<String> DIALOGUE =
      """
      {"op": "height"}
      {"result":3}
      {"op": "emb_size", "args": {}}
      {"result":18446744073709551616}
      {"op": "get_nodes", "args": {"codes": [0, 6, 7]}}
      {"result":[[10,false,1.0,""],[18446744073709551615,true,1.0,""],[0,false,0.0,""]]}
      {"op": "get_leaf_ids", "args": {"items": [2, "3", "tea"]}}
      {"result":[2,3,0]}
      {"op": "get_travel_codes", "args": {"id": 18446744073709551615}}
      {"result":[6,2,0]}
      {"op": "get_pi_relation", "args": {"ids": [3, 0, 3], "level": 1}}
      {"result":{"3":2,"0":7}}
      {"op": "get_children_codes", "args": {"ancestor": 3, "level": 2}}
      {"error":"code 3 has no descendants on level 2: it lies on level 2, and the leaves on 2"}
      {"op": "get_travel_codes", "args": {"id": 1, "start_levl": 1}}
      {"error":"get_travel_codes has no argument 'start_levl'; did you mean 'start_level'?"}
      {"op": "get_all_leaves"}
      {"error":"there is no op 'get_all_leaves'; did you mean 'get_all_leafs'?"}
      {"op": "layerwise_sample", "args": {"layer_sample_counts": [1, 0], "with_hierarchy": true, \
      "user_input": [[1], [3, 99]], "index_input": [77, 1]}}
      {"result":[[3,99,1,1],[12,0,11,1],[12,0,12,0]],"unknown_targets":[77]}
      """
          .lines()
          .toList();

  @TempDir Path folder;

  @Test
  void answersEachLine() throws IOException {
    assertThat(ask(smallTree(), everyOther(0))).isEqualTo(everyOther(1));
  }

  @Test
  void everyDamagedQueryGetsOneAnswer() throws IOException {
    String[] pieces = {
      "",
      "-",
      "9",
      "99999999999",
      "1e9",
      "[",
      "]",
      "{",
      "}",
      "\"",
      ",",
      "null",
      "\0",
      "[".repeat(2000)
    };
    Random random = new Random(1);
    List<String> sound = everyOther(0);
    List<String> damaged = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      String query = sound.get(random.nextInt(sound.size()));
      int at = random.nextInt(query.length());
      String piece = pieces[random.nextInt(pieces.length)];
      damaged.add(query.substring(0, at) + piece + query.substring(at + random.nextInt(2)));
    }

    List<String> answers = ask(smallTree(), damaged);

    assertThat(answers).hasSameSizeAs(damaged);
    for (String answer : answers) {
      assertThat(JSON.readTree(answer).fieldNames().next()).isIn("result", "error");
    }
  }

  @Extra
  @ParameterizedTest
  @ValueSource(strings = {"category", "kmeans"})
  void givesPaddlesAnswers(String name) throws IOException {
    JsonNode expected;
    try (InputStream in = LocalFiles.open(Outside.data("tree/" + name + ".expected.json.gz"))) {
      expected = JSON.readTree(in);
    }
    Path tree = Outside.data("tree/" + name + ".pb.gz");
    List<String> queries = new ArrayList<>();
    expected.get("cases").forEach(each -> queries.add(each.toString()));

    List<String> answers = ask(tree, queries);

    assertThat(answers).hasSize(363);
    for (int i = 0; i < answers.size(); i++) {
      checkCase(expected.get("cases").get(i), JSON.readTree(answers.get(i)));
    }
    for (String op : List.of("height", "branch", "total_node_nums", "emb_size")) {
      assertThat(result(tree, op)).isEqualTo(expected.get(op));
    }
    List<JsonNode> leafIds = new ArrayList<>();
    result(tree, "get_all_leafs").forEach(leaf -> leafIds.add(leaf.get(0)));
    leafIds.sort(Comparator.comparingLong(JsonNode::asLong));
    assertThat(JSON.createArrayNode().addAll(leafIds).equals(expected.get("leaf_ids_sorted")))
        .isTrue();
  }

  private static void checkCase(JsonNode expected, JsonNode answer) {
    if (expected.has("invalid_input")) {
      assertThat(answer.has("error")).as("%s", expected).isTrue();
      return;
    }
    assertThat(comparable(answer.get("result"), expected))
        .as("%s", expected.get("args"))
        .isEqualTo(comparable(expected.get("paddle"), expected));
  }

  /** Negatives come from another generator, and Paddle's probabilities are printed as integers. */
  private static String comparable(JsonNode result, JsonNode query) {
    return query.get("op").asText().equals("layerwise_sample")
        ? result.toString().replaceAll("\\d+,0]", "negative]")
        : result.toString().replace(".0,", ",");
  }

  private JsonNode result(Path tree, String op) throws IOException {
    return JSON.readTree(ask(tree, List.of("{\"op\": \"" + op + "\"}")).get(0)).get("result");
  }

  private static List<String> everyOther(int first) {
    List<String> lines = new ArrayList<>();
    for (int i = first; i < DIALOGUE.size(); i += 2) {
      lines.add(DIALOGUE.get(i));
    }
    return lines;
  }

  private Path smallTree() throws IOException {
    return Files.write(
        folder.resolve("tree.pb"), TreeFile.threeLeaves().leaf(6, -1L).meta(3, 2).bytes());
  }

  private List<String> ask(Path tree, List<String> queries) throws IOException {
    Path file = Files.write(folder.resolve("queries.jsonl"), queries);
    return Cli.ok("tree", "query", tree, file).out().lines().toList();
  }
}
