/**
 * The feed on Flink: one operator between a source and a sink. Start at {@link
 * io.gristmill.flink.feed.FeedJob}.
 */
@NullMarked
package io.gristmill.flink.feed;

import org.jspecify.annotations.NullMarked;
