/** Everything that a laptop needs in one process: a Kafka broker and a Flink cluster. */
@NullMarked
package io.gristmill.local;

import org.jspecify.annotations.NullMarked;
