package io.gristmill.format.dssm;

import io.gristmill.sample.Epochs;
import java.util.Arrays;

/**
 * Serves a DSSM data set as minibatches. Not thread-safe, but readers may share a {@link DssmPair}.
 *
 * <pre>{@code
 * DssmReader reader = new DssmReader(DssmPair.open(queries, docs), new Epochs(Epochs.ALL, true, 7));
 * for (int epoch = 0; epoch < 10; epoch++) {
 *   reader.startEpoch(epoch, 1024, ShortBatch.DROP);
 *   while (reader.next()) {
 *     train(reader.query(), reader.doc(), reader.labels(51));
 *   }
 * }
 * }</pre>
 */
public final class DssmReader {
  /** What becomes of an epoch's last rows when they do not fill a minibatch. */
  public enum ShortBatch {
    KEEP,
    DROP
  }

  private final DssmPair data;
  private final Epochs epochs;
  private final CscMatrix query;
  private final CscMatrix doc;
  private Epochs.Order order;
  private long[] rows = new long[0];
  private long position;
  private long end;

  /** Serves every row in each epoch, in the files' order, as CNTK does. */
  public DssmReader(DssmPair data) {
    this(data, Epochs.IN_ORDER);
  }

  public DssmReader(DssmPair data, Epochs epochs) {
    this.data = data;
    this.epochs = epochs;
    query = new CscMatrix(data.query().precision());
    doc = new CscMatrix(data.doc().precision());
    order = epochs.order(0, data.rows());
  }

  /** Starts an epoch, counted from 0. Its rows depend on its number, not on what came before. */
  public void startEpoch(int epoch, int minibatchSize, ShortBatch shortBatch) {
    if (epoch < 0 || minibatchSize < 1) {
      throw new IllegalArgumentException(
          "expected an epoch from 0 and a minibatch size from 1, but they are %d and %d"
              .formatted(epoch, minibatchSize));
    }
    order = epochs.order(epoch, data.rows());
    rows = new long[(int) Math.min(minibatchSize, order.count())];
    position = 0;
    end = order.count() - (shortBatch == ShortBatch.DROP ? order.count() % minibatchSize : 0);
  }

  /** Passes over minibatches without reading them: to resume an epoch, or to share it out. */
  public void skip(int minibatches) {
    position = Math.min(end, position + (long) Math.max(0, minibatches) * rows.length);
  }

  /** Whether the epoch has no more minibatches. */
  public boolean endOfData() {
    return position == end;
  }

  /** Reads the next minibatch; at the end of the epoch, an empty one, and returns false. */
  public boolean next() {
    int samples = (int) Math.min(rows.length, end - position);
    for (int sample = 0; sample < samples; sample++) {
      rows[sample] = order.at(position + sample);
    }
    position += samples;
    data.query().read(rows, samples, query);
    data.doc().read(rows, samples, doc);
    return samples > 0;
  }

  /** The number of samples in the minibatch. */
  public int samples() {
    return query.columns();
  }

  /** The row of the files that each sample came from. */
  public long[] rows() {
    return Arrays.copyOf(rows, samples());
  }

  public CscMatrix query() {
    return query;
  }

  public CscMatrix doc() {
    return doc;
  }

  /**
   * The minibatch's label matrix, column by column. A column is a 1 for the matching document and
   * then a 0 for each negative.
   *
   * @param labelRows one more than the number of negatives
   */
  public float[] labels(int labelRows) {
    if (labelRows < 1) {
      throw new IllegalArgumentException("expected at least one label row, but got " + labelRows);
    }
    float[] labels = new float[Math.multiplyExact(labelRows, samples())];
    for (int sample = 0; sample < samples(); sample++) {
      labels[sample * labelRows] = 1;
    }
    return labels;
  }
}
