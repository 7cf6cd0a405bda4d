/** Decides how far event time has come, partition by partition. */
@NullMarked
package io.gristmill.monitor.time;

import org.jspecify.annotations.NullMarked;
