package io.gristmill.monitor.window;

import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * The panes of one model and window, addressed by time. Only those that changed since the last
 * {@link #save} are in memory, so a day of open windows costs disk, not heap.
 */
final class Panes {
  static final long NONE = PaneSet.NONE;

  private final long length;
  private final Storage.Shelf shelf;
  private final PaneSet shelved = new PaneSet();
  private final TreeMap<Long, Sums> changed = new TreeMap<>();

  Panes(long length, Storage.Shelf shelf) {
    this.length = length;
    this.shelf = shelf;
    shelf.forEachNumber(shelved::add);
  }

  /** Adds to the pane that holds this time, and returns how much more memory that takes. */
  int add(long time, Sums change) {
    long number = Math.floorDiv(time, length);
    Sums sums = changed.get(number);
    int before = sums == null ? 0 : sums.weight();
    if (sums == null) {
      sums = shelved.contains(number) ? shelf.get(number) : new Sums();
      changed.put(number, sums);
    }
    sums.add(change);
    return sums.weight() - before;
  }

  /** The start of the first pane, or {@link #NONE}. */
  long first() {
    long number = next(Long.MIN_VALUE);
    return number == NONE ? NONE : number * length;
  }

  /** Visits the panes between two pane boundaries. */
  void forEach(long from, long to, Consumer<Sums> action) {
    for (long number = next(from / length); number < to / length; number = next(number + 1)) {
      Sums sums = changed.get(number);
      action.accept(sums == null ? shelf.get(number) : sums);
    }
  }

  /** Takes out the panes before a pane boundary. */
  void removeBefore(long time, Consumer<Sums> action) {
    for (long number = next(Long.MIN_VALUE); number < time / length; number = next(number + 1)) {
      Sums sums = changed.remove(number);
      action.accept(sums == null ? shelf.get(number) : sums);
      if (shelved.contains(number)) {
        shelved.remove(number);
        shelf.remove(number);
      }
    }
  }

  /** The starts of the panes that changed since the last save, in order. */
  LongStream changedStarts() {
    return changed.keySet().stream().mapToLong(number -> number * length);
  }

  void save() {
    changed.forEach(shelf::put);
    changed.keySet().forEach(shelved::add);
    changed.clear();
  }

  private long next(long from) {
    Long inMemory = changed.ceilingKey(from);
    return Math.min(shelved.next(from), inMemory == null ? NONE : inMemory);
  }
}
