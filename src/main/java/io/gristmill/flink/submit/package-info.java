/** The job jar's entry point. */
@NullMarked
package io.gristmill.flink.submit;

import org.jspecify.annotations.NullMarked;
