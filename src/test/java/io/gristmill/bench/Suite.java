package io.gristmill.bench;

/** Comparisons that belong together. {@code bin/benchmark tree} runs the class TreeSuite. */
interface Suite {
  void run(Bench bench) throws Exception;
}
