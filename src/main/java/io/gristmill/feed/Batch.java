package io.gristmill.feed;

import io.gristmill.feed.batch.Origins;
import io.gristmill.feed.bins.Binner;
import io.gristmill.sample.Rows;
import org.jspecify.annotations.Nullable;

/**
 * A batch that has been binned and sampled. It is only good during the call that hands it over.
 *
 * @param binner holds the rows' bins; null if the job has none
 * @param grouped whether the rows have a query group, which LibSVM may leave out
 * @param unknownTargets how many rows have a target that is not in the tree
 */
public record Batch(
    Rows rows,
    Origins origins,
    @Nullable Binner binner,
    boolean grouped,
    int epoch,
    int unknownTargets,
    BatchEncoder encoder) {

  /** One whole Arrow IPC stream. */
  public byte[] toArrow() {
    return encoder.encode(rows, origins);
  }
}
