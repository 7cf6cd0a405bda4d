/**
 * LightGBM's binning and its binary Dataset, on primitive arrays.
 *
 * <p>Fitting collects a {@link io.gristmill.binning.ValueSample} and freezes it into one {@link
 * io.gristmill.binning.BinMapper} a column. The results are those of LightGBM 4.7.0, bit for bit.
 */
@NullMarked
package io.gristmill.binning;

import org.jspecify.annotations.NullMarked;
