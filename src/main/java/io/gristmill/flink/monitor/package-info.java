/**
 * The monitor as a Flink job. Its operators hold state, time and metrics, and leave the counting to
 * {@code io.gristmill.monitor}.
 */
@NullMarked
package io.gristmill.flink.monitor;

import org.jspecify.annotations.NullMarked;
