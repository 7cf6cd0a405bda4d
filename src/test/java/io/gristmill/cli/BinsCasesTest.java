package io.gristmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gristmill.binning.BinIterator;
import io.gristmill.binning.Dataset;
import io.gristmill.binning.DatasetFile;
import io.gristmill.feed.bins.Bins;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Cli;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on real data, beside the Datasets that LightGBM 4.7.0 made of it. */
@Extra
class BinsCasesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "categorical_adult",
        "categorical_wide",
        "dense_sampled_forced",
        "dense_weighted",
        "missing_nan",
        "missing_zero",
        "onehot_mushroom",
        "rank_multival"
      })
  void fitAndApplyWriteLightGbmsOwnFile(String name) throws IOException {
    Path data = fit(name);
    Path reference = find(name, "dataset.bin");
    Cli.ok("bins", "apply", folder.resolve("bins.json"), data, "-o", folder.resolve("a.bin"));
    Cli.ok("bins", "apply", reference, data, "-o", folder.resolve("b.bin"));

    try (InputStream in = LocalFiles.open(reference)) {
      byte[] expected = in.readAllBytes();
      assertThat(folder.resolve("fitted.bin")).hasBinaryContent(expected);
      assertThat(folder.resolve("a.bin")).hasBinaryContent(expected);
      assertThat(folder.resolve("b.bin")).hasBinaryContent(expected);
    }
  }

  @Test
  void keepsTheCellsThatLightGbmLosesInBundles() throws IOException {
    fit("synthetic_edges");
    Dataset ours = DatasetFile.read(folder.resolve("fitted.bin"));
    Dataset theirs = DatasetFile.read(find("synthetic_edges", "dataset.bin"));

    assertThat(Bins.read(folder.resolve("bins.json")).dataset().mappers())
        .isEqualTo(theirs.schema().mappers());
    int kept = 0;
    for (int column = 0; column < ours.schema().names().size(); column++) {
      BinIterator our = ours.iterator(column);
      BinIterator their = theirs.iterator(column);
      for (int row = 0; row < ours.rows(); row++) {
        kept += our.get(row) == their.get(row) ? 0 : 1;
      }
    }
    assertThat(kept).isEqualTo(3);
  }

  /** Lays a case out as LightGBM's users would, fits it, and returns its data file. */
  private Path fit(String name) throws IOException {
    Path input = find(name, "input.");
    Path data = Files.copy(input, folder.resolve(input.getFileName().toString()));
    Map<String, String> beside =
        Map.of(
            "weights.txt", data + ".weight",
            "queries.txt", data + ".query",
            "forced_bins.json", "forced_bins.json");
    for (Map.Entry<String, String> file : beside.entrySet()) {
      if (Files.exists(input.resolveSibling(file.getKey()))) {
        Files.copy(input.resolveSibling(file.getKey()), folder.resolve(file.getValue()));
      }
    }
    List<Object> command = new ArrayList<>(List.of("bins", "fit", data));
    JsonNode parameters = new ObjectMapper().readTree(find(name, "params.json").toFile());
    for (Map.Entry<String, JsonNode> entry : parameters.properties()) {
      command.add(entry.getKey() + "=" + entry.getValue().toString().replaceAll("[\\[\\]\"]", ""));
    }
    command.addAll(List.of("-o", folder.resolve("bins.json"), folder.resolve("fitted.bin")));
    Cli.ok(command.toArray());
    return data;
  }

  private static Path find(String name, String start) throws IOException {
    try (Stream<Path> files = Files.list(Outside.data("binning/" + name))) {
      return files
          .filter(f -> f.getFileName().toString().startsWith(start))
          .findAny()
          .orElseThrow();
    }
  }
}
