/** Samples in reused primitive columns: what readers fill and every later step runs over. */
@NullMarked
package io.gristmill.sample;

import org.jspecify.annotations.NullMarked;
