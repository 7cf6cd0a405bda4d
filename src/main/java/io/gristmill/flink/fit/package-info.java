/**
 * Reads a job's topic with a plain consumer, to fit bins or try settings without starting Flink.
 */
@NullMarked
package io.gristmill.flink.fit;

import org.jspecify.annotations.NullMarked;
