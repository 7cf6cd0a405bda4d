/**
 * A feed's settings file, typed and checked. Start at {@link
 * io.gristmill.feed.settings.FeedSettings}.
 */
@NullMarked
package io.gristmill.feed.settings;

import org.jspecify.annotations.NullMarked;
