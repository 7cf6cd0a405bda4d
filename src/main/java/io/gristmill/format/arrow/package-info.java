/**
 * Arrow IPC streams, written straight from heap arrays so that no JVM flag or native memory is
 * needed.
 */
@NullMarked
package io.gristmill.format.arrow;

import org.jspecify.annotations.NullMarked;
