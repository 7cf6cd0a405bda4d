/**
 * The feed as plain Java: its settings, and the steps from a raw record to a batch. Start at {@link
 * io.gristmill.feed.Feed}.
 */
@NullMarked
package io.gristmill.feed;

import org.jspecify.annotations.NullMarked;
