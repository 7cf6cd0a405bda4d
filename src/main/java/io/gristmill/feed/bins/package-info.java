/**
 * Bins as users meet them: the bins file, and binning rows with it for batches, LightGBM Datasets
 * and serving.
 */
@NullMarked
package io.gristmill.feed.bins;

import org.jspecify.annotations.NullMarked;
