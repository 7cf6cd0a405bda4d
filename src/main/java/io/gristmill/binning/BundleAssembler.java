package io.gristmill.binning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Puts the columns of single features together into groups. Where two features of a bundle share a
 * row, LightGBM drops one of the cells. Here the bundle ends before the second feature, and a new
 * one begins, so no cell is lost and the features keep their order.
 */
final class BundleAssembler {
  final List<GroupLayout> layouts = new ArrayList<>();
  final List<FeatureGroup> groups = new ArrayList<>();

  private final DatasetSchema schema;
  private final int rows;
  private final BitSet taken = new BitSet();
  private boolean collided;

  BundleAssembler(DatasetSchema schema, int rows) {
    this.schema = schema;
    this.rows = rows;
  }

  /** Adds one group, or more if it must be split. It may keep the features' columns. */
  void add(GroupLayout layout, List<Codes> features) {
    int[] columns = layout.columns();
    if (layout.storage() == Storage.MULTI_VALUE) {
      add(columns, Storage.MULTI_VALUE, features);
      return;
    }
    for (int from = 0; from < columns.length; ) {
      int to = columns.length == 1 ? 1 : endOfExclusive(features, from);
      int[] part = Arrays.copyOfRange(columns, from, to);
      Storage storage =
          part.length == columns.length
              ? layout.storage()
              : smaller(part, features.subList(from, to));
      add(part, storage, List.of(bundle(part, storage, features.subList(from, to))));
      from = to;
    }
  }

  private void add(int[] columns, Storage storage, List<Codes> stored) {
    layouts.add(new GroupLayout(columns, storage));
    groups.add(new FeatureGroup(schema.mappersOf(columns), storage, stored, rows));
  }

  private int endOfExclusive(List<Codes> features, int from) {
    taken.clear();
    collided = false;
    for (int feature = from; feature < features.size(); feature++) {
      features.get(feature).forEach(rows, this::take);
      if (collided) {
        return feature;
      }
    }
    return features.size();
  }

  private void take(int row, int unusedCode) {
    collided |= taken.get(row);
    taken.set(row);
  }

  /** A bundle of rare features may fall into many parts, which must not all cost a dense column. */
  private Storage smaller(int[] columns, List<Codes> features) {
    long apart = 0;
    for (Codes feature : features) {
      apart += feature.sizeInBytes(rows);
    }
    int range = FeatureGroup.bundleOffsets(schema.mappersOf(columns))[columns.length];
    long dense = DenseCodes.length(rows, DenseCodes.bitsFor(range));
    return schema.parameters().enableSparse() && apart < dense ? Storage.SPARSE : Storage.DENSE;
  }

  private Codes bundle(int[] columns, Storage storage, List<Codes> features) {
    boolean sparse = storage == Storage.SPARSE;
    if (columns.length == 1 && sparse == features.get(0) instanceof SparseCodes) {
      return features.get(0);
    }
    int[] offsets = FeatureGroup.bundleOffsets(schema.mappersOf(columns));
    Codes bundle = Codes.empty(sparse, offsets[columns.length]);
    bundle.reserve(rows);
    for (int feature = 0; feature < columns.length; feature++) {
      int shift = offsets[feature] - 1;
      features.get(feature).forEach(rows, (row, code) -> bundle.set(row, code + shift));
    }
    return bundle;
  }
}
