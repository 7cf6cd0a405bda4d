package io.gristmill.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** How long the file commands take on a small file, from the shell's point of view. */
final class CommandsSuite implements Suite {
  private static final int ROWS = 1000;

  @Override
  public void run(Bench bench) throws Exception {
    Path folder = bench.scratch();
    Path rows = Shapes.write(folder.resolve("rows.tsv"), ROWS, Shapes::higgs);
    Path items =
        Files.writeString(
            folder.resolve("items.csv"),
            IntStream.rangeClosed(1, ROWS)
                .mapToObj(item -> item + "," + item % 20)
                .collect(joining("\n")));
    SimulatedTags simulated = SimulatedTags.of(20 * ROWS, 0.12, 0.02);
    Path tags =
        Files.writeString(
            folder.resolve("tags.txt"),
            IntStream.range(0, simulated.sequences())
                .mapToObj(simulated::columns)
                .collect(joining("\n")));
    Path bins = folder.resolve("bins.json");
    Launcher.run("bins", "fit", rows, "-o", bins);

    time(bench, "bins fit", "bins", "fit", rows, "-o", bins);
    time(bench, "bins apply", "bins", "apply", bins, rows, "-o", folder.resolve("rows.bin"));
    time(
        bench,
        "tree build",
        "tree",
        "build",
        "--categories",
        items,
        "-o",
        folder.resolve("items.pb"));
    time(bench, "score", "score", tags);
    time(bench, "show", "show", bins);
  }

  private static void time(Bench bench, String name, Object... command) throws Exception {
    String work = name + " on a small file";
    if (bench.wants(work)) {
      double[] seconds = new double[bench.rounds()];
      for (int round = 0; round < seconds.length; round++) {
        seconds[round] = Bench.timed(name, () -> Launcher.run(command)).seconds().call();
      }
      Arrays.sort(seconds);
      bench.report(work, String.format(Locale.ROOT, "%.2f s", seconds[seconds.length / 2]));
    }
  }
}
