/** The monitor's settings and steps as plain Java: from prediction records to score records. */
@NullMarked
package io.gristmill.monitor;

import org.jspecify.annotations.NullMarked;
