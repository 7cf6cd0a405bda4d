package io.gristmill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.flink.feed.FeedJob;
import io.gristmill.local.LocalRunner;
import io.gristmill.store.LocalFiles;
import io.gristmill.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** The feed from files to files, binning, at parallelism 2: from the cluster's start to its end. */
final class FilesSuite implements Suite {
  private static final String CRITEO =
      """
      input: {files: data, format: tsv, columns: [label, "I{1..13}", "C{1..26}"]}
      fields: {label: label}
      features: {"I{1..13}": number, "C{1..26}": category}
      """;
  private static final String LIBSVM = "input: {files: data, format: libsvm}\n";

  @Override
  public void run(Bench bench) throws Exception {
    time(bench, "Criteo-shaped TSV", CRITEO, bench.scaled(2_000_000), Shapes::criteo);
    time(bench, "LibSVM", LIBSVM, bench.scaled(400_000), Shapes::libsvm);
  }

  private static void time(Bench bench, String shape, String input, int rows, Shapes.Shape lines)
      throws Exception {
    String arrow = "Files, " + shape + " to Arrow";
    String shuffled = "Files, " + shape + " shuffled to Arrow";
    String packed = "Files, " + shape + " gzipped to Arrow";
    String shards = "Files, " + shape + " to LightGBM";
    if (List.of(arrow, shuffled, packed, shards).stream().noneMatch(bench::wants)) {
      return;
    }
    Path data = Shapes.write(bench.scratch().resolve("data"), rows, lines);
    String yaml =
        "name: files\nflink: {parallelism.default: 2}\nbins: {path: bins.json}\noutput: {files: out}\n";
    Path config = Files.writeString(data.resolveSibling("feed.yaml"), yaml + input);
    Cli.ok("bins", "fit", config, "-o", data.resolveSibling("bins.json"));

    bench.compare(arrow, rows, "rows", feed(config, rows));
    bench.compare(shuffled, rows, "rows", feed(config, rows, "input.shuffle=true"));
    bench.compare(shards, rows, "rows", feed(config, rows, "output.format=lightgbm"));
    if (bench.wants(packed)) {
      pack(data);
      bench.compare(packed, rows, "rows", feed(config, rows, "input.files=data.gz"));
    }
  }

  private static void pack(Path data) throws IOException {
    LocalFiles.write(data.resolveSibling("data.gz"), out -> Files.copy(data, out));
  }

  private static Bench.Contender feed(Path config, long rows, String... overrides) {
    return new Bench.Contender(
        "ours",
        () -> {
          FileUtils.deleteDirectory(config.resolveSibling("out").toFile());
          FileUtils.deleteDirectory(config.resolveSibling("state").toFile());
          long start = System.nanoTime();
          assertThat(LocalRunner.run(FeedJob.load(config, List.of(overrides))))
              .containsEntry("rows", rows);
          return (System.nanoTime() - start) / 1e9;
        });
  }
}
