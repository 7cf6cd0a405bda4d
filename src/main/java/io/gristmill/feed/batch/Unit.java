package io.gristmill.feed.batch;

import java.util.function.Consumer;

/** Samples that must share a batch: one query's, or else a single sample. */
final class Unit {
  final Held first;
  final long arrivedAt;
  private Held last;
  int rows = 1;

  /** At most how much it adds to a message. */
  long bytes;

  Unit(Held first, long bytes, long arrivedAt) {
    this.first = first;
    this.last = first;
    this.bytes = bytes;
    this.arrivedAt = arrivedAt;
  }

  void absorb(Unit other) {
    last.next = other.first;
    last = other.last;
    rows += other.rows;
    bytes += other.bytes;
  }

  void forEach(Consumer<Held> action) {
    for (Held held = first; held != null; held = held.next) {
      action.accept(held);
    }
  }
}
