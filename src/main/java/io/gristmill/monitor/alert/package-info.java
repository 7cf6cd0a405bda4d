/** Decides from the scores when an alert fires and when it resolves. */
@NullMarked
package io.gristmill.monitor.alert;

import org.jspecify.annotations.NullMarked;
