/**
 * LightGBM's binning and its binary Dataset, on primitive arrays. The results are those of LightGBM
 * 4.7.0, bit for bit, except that no cell is lost where two features of a bundle collide.
 *
 * <p>Rows come in as {@link io.gristmill.binning.RowBlock}s. A {@link
 * io.gristmill.binning.ValueSample} collects some, and is frozen into a {@link
 * io.gristmill.binning.DatasetSchema}: a {@link io.gristmill.binning.BinMapper} for each column,
 * and the columns' groups. On that schema a {@link io.gristmill.binning.DatasetBuilder} turns any
 * number of rows into {@link io.gristmill.binning.FeatureGroup}s, which {@link
 * io.gristmill.binning.DatasetFile} writes, reads and merges.
 */
@NullMarked
package io.gristmill.binning;

import org.jspecify.annotations.NullMarked;
