package io.gristmill.bench;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link InnerLoops}. One batch stays in the cache, so these are each loop's best case. */
final class LoopsSuite implements Suite {
  private static final TimeValue ITERATION = TimeValue.milliseconds(400);

  @Override
  public void run(Bench bench) throws Exception {
    if (!bench.wants("Inner loop")) {
      return;
    }
    Options options =
        new OptionsBuilder()
            .include(InnerLoops.class.getName())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(3)
            .warmupTime(ITERATION)
            .measurementIterations(bench.rounds())
            .measurementTime(ITERATION)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    for (RunResult result : new Runner(options).run()) {
      bench.report(
          "Inner loop: %s, %s"
              .formatted(
                  result.getPrimaryResult().getLabel(), result.getParams().getParam("format")),
          String.format(Locale.ROOT, "%.0f ns a row", result.getPrimaryResult().getScore()));
    }
  }
}
