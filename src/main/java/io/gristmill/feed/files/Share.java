package io.gristmill.feed.files;

import java.util.Comparator;

/**
 * The same fraction of every epoch, and how far it has been read: all that a restart needs to know.
 *
 * @param file the file that it is a fraction of, or {@link #ALL_FILES}
 * @param from where the fraction starts, out of {@link #WHOLE}
 * @param position what comes next within the epoch; its unit is the {@link ShareReader}'s
 */
public record Share(int file, int from, int to, int epoch, long position) {
  static final int ALL_FILES = -1;
  static final int WHOLE = 1 << 20;

  /** The order in which one reader serves its shares. */
  public static final Comparator<Share> ORDER =
      Comparator.comparingInt(Share::epoch)
          .thenComparingInt(Share::file)
          .thenComparingInt(Share::from);

  Share at(long position) {
    return new Share(file, from, to, epoch, position);
  }

  Share inNextEpoch() {
    return new Share(file, from, to, epoch + 1, 0);
  }
}
