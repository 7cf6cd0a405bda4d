/** The two errors that every part of Gristmill reports to its users. */
@NullMarked
package io.gristmill;

import org.jspecify.annotations.NullMarked;
