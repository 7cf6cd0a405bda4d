/**
 * The web page and the Prometheus endpoint. Both show only what the jobs write to Kafka, so they
 * work wherever the jobs run, and lose nothing by a restart.
 */
@NullMarked
package io.gristmill.dashboard;

import org.jspecify.annotations.NullMarked;
