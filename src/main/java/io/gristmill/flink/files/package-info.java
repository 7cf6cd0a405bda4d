/** The feed's file source and file sink, for any Flink file system. */
@NullMarked
package io.gristmill.flink.files;

import org.jspecify.annotations.NullMarked;
