package io.gristmill.monitor.window;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/** Storage for a scoreboard that is never restored. It counts the panes that are read. */
public final class MemoryStorage implements Storage {
  int reads;
  int panes;

  @Override
  public void save(String model, Total total) {}

  @Override
  public Shelf shelf(String model, Window window) {
    Map<Long, Sums> byNumber = new HashMap<>();
    return new Shelf() {
      @Override
      public void forEachNumber(LongConsumer action) {
        byNumber.keySet().forEach(action::accept);
      }

      @Override
      public Sums get(long number) {
        reads++;
        return byNumber.get(number);
      }

      @Override
      public void put(long number, Sums sums) {
        panes += byNumber.put(number, sums) == null ? 1 : 0;
      }

      @Override
      public void remove(long number) {
        panes -= byNumber.remove(number) == null ? 0 : 1;
      }
    };
  }
}
