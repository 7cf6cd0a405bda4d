/** Matches predictions with gold that comes separately, in any order. */
@NullMarked
package io.gristmill.monitor.join;

import org.jspecify.annotations.NullMarked;
