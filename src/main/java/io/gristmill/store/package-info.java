/** Stored files: whole-or-nothing writes, and folders of versions. */
@NullMarked
package io.gristmill.store;

import org.jspecify.annotations.NullMarked;
