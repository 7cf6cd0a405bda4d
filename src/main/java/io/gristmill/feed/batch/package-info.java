/**
 * Decides which samples share a batch and when it closes. Start at {@link
 * io.gristmill.feed.batch.Batcher}.
 */
@NullMarked
package io.gristmill.feed.batch;

import org.jspecify.annotations.NullMarked;
