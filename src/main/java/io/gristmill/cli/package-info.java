/** The {@code gristmill} command: arguments in, one call to the library, results out. */
@NullMarked
package io.gristmill.cli;

import org.jspecify.annotations.NullMarked;
