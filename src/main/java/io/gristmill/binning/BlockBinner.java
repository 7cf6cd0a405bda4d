package io.gristmill.binning;

import com.carrotsearch.hppc.IntArrayList;
import io.gristmill.DataException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bins one block of rows, a feature at a time so that its bounds stay in the cache. Features go by
 * their number among the used columns.
 */
final class BlockBinner {
  /** The codes of each densely stored feature. */
  final @Nullable Codes[] dense;

  /** The other features' codes: feature f has the entries from {@code ends[f - 1]} to its end. */
  final int[] ends;

  int[] rows;
  int[] codes;

  private final RowBlock block;
  private final RowBlock.@Nullable Dense[] given;
  private final Transposed sparse;
  private final int[] scratch;
  private int size;

  BlockBinner(RowBlock block, int[] featureOfColumn, int features) {
    this.block = block;
    dense = new Codes[features];
    ends = new int[features];
    given = new RowBlock.Dense[features];
    for (RowBlock.Dense part : block.dense) {
      int feature = part.column() < featureOfColumn.length ? featureOfColumn[part.column()] : -1;
      if (feature >= 0) {
        given[feature] = part;
      }
    }
    sparse = Transposed.of(block.sparse, block.from, block.to, featureOfColumn, features);
    rows = new int[sparse.rows().length];
    codes = new int[rows.length];
    scratch = new int[block.size()];
  }

  /** Bins the next feature, for dense or for sparse storage. */
  void bin(int feature, BinMapper mapper, boolean storedSparsely) {
    RowBlock.Dense part = given[feature];
    if (part == null && storedSparsely && mapper.defaultBin() == mapper.mostFrequentBin()) {
      binEntries(feature, mapper);
    } else {
      if (part == null) {
        binSpread(feature, mapper);
      } else {
        binGiven(part, mapper);
      }
      encode(mapper);
      if (storedSparsely) {
        keepOccupiedRows();
      } else {
        DenseCodes column = new DenseCodes(DenseCodes.bitsFor(mapper.codeRange()));
        column.setAll(0, scratch, 0, scratch.length);
        dense[feature] = column;
      }
    }
    ends[feature] = size;
  }

  /** A feature's values themselves, for {@code linear_tree}. */
  float[] rawValues(int feature) {
    float[] raw = new float[block.size()];
    RowBlock.Dense part = given[feature];
    if (part == null) {
      for (int i = sparse.starts()[feature]; i < sparse.starts()[feature + 1]; i++) {
        raw[sparse.rows()[i]] = (float) sparse.values()[i];
      }
      return raw;
    }
    double[] values = part.values();
    if (values == null) {
      throw new DataException("linear_tree needs the values of column " + part.column());
    }
    for (int row = 0; row < raw.length; row++) {
      raw[row] = (float) values[block.from + row];
    }
    return raw;
  }

  Metadata metadata() {
    double[] labels = block.labels;
    double[] weights = block.weights;
    long[] ids = block.queries;
    IntArrayList boundaries = new IntArrayList();
    if (ids != null) {
      for (int row = block.from; row < block.to; row++) {
        if (row == block.from || ids[row] != ids[row - 1]) {
          boundaries.add(row - block.from);
        }
      }
      boundaries.add(block.size());
    }
    return new Metadata(
        labels == null ? new float[block.size()] : cleaned(labels),
        weights == null ? new float[0] : cleaned(weights),
        boundaries.toArray());
  }

  private float[] cleaned(double[] values) {
    float[] cleaned = new float[block.size()];
    for (int row = 0; row < cleaned.length; row++) {
      cleaned[row] = Metadata.cleaned(values[block.from + row]);
    }
    return cleaned;
  }

  /** The usual sparse feature: an absent entry is at the most frequent bin, and needs no work. */
  private void binEntries(int feature, BinMapper mapper) {
    int from = sparse.starts()[feature];
    int to = sparse.starts()[feature + 1];
    mapper.bin(sparse.values(), from, to, scratch, 0);
    reserve(to - from);
    for (int i = from; i < to; i++) {
      keep(sparse.rows()[i], mapper.encode(scratch[i - from]));
    }
  }

  private void binSpread(int feature, BinMapper mapper) {
    Arrays.fill(scratch, mapper.defaultBin());
    for (int i = sparse.starts()[feature]; i < sparse.starts()[feature + 1]; i++) {
      scratch[sparse.rows()[i]] = mapper.bin(sparse.values()[i]);
    }
  }

  private void binGiven(RowBlock.Dense part, BinMapper mapper) {
    double[] values = part.values();
    if (values != null) {
      mapper.bin(values, block.from, block.to, scratch, 0);
      return;
    }
    int[] bins = Objects.requireNonNull(part.bins());
    for (int row = 0; row < scratch.length; row++) {
      scratch[row] = Objects.checkIndex(bins[block.from + row], mapper.binCount());
    }
  }

  private void encode(BinMapper mapper) {
    for (int row = 0; mapper.mostFrequentBin() > 0 && row < scratch.length; row++) {
      scratch[row] = mapper.encode(scratch[row]);
    }
  }

  private void keepOccupiedRows() {
    reserve(scratch.length);
    for (int row = 0; row < scratch.length; row++) {
      keep(row, scratch[row]);
    }
  }

  private void keep(int row, int code) {
    rows[size] = row;
    codes[size] = code;
    size += Math.min(code, 1);
  }

  private void reserve(int more) {
    if (size + more > rows.length) {
      rows = Arrays.copyOf(rows, Math.max(size + more, rows.length + rows.length / 2));
      codes = Arrays.copyOf(codes, rows.length);
    }
  }
}
