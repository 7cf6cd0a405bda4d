package io.gristmill.local.demo;

/** A seeded stream of JSON records. */
interface Simulation {
  int recordsPerSecond();

  /**
   * The next record.
   *
   * @param trouble how far things have gone wrong, from 0 to 1
   */
  String next(double trouble);
}
