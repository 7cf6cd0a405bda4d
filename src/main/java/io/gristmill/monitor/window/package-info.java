/** Adds counts up by model and pane, and merges panes into windows and totals. */
@NullMarked
package io.gristmill.monitor.window;

import org.jspecify.annotations.NullMarked;
