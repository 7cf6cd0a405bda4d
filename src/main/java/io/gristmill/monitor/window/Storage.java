package io.gristmill.monitor.window;

import java.util.function.LongConsumer;

/** Where a {@link Scoreboard} keeps what must outlast it, and what may not fit in memory. */
public interface Storage {
  void save(String model, Total total);

  Shelf shelf(String model, Window window);

  /** The panes of one model and window, by number. */
  interface Shelf {
    void forEachNumber(LongConsumer action);

    /** A pane that is on the shelf. */
    Sums get(long number);

    void put(long number, Sums sums);

    void remove(long number);
  }
}
