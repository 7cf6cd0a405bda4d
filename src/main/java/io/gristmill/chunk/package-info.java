/**
 * Scores sequence taggers by their chunks. A {@link io.gristmill.chunk.ChunkCounter} turns a gold
 * and a predicted sequence of tags into {@link io.gristmill.chunk.Counts}, which add up across
 * sequences, windows and machines, and from which every score follows.
 */
@NullMarked
package io.gristmill.chunk;

import org.jspecify.annotations.NullMarked;
