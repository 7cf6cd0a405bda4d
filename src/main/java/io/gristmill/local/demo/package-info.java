/** The demo: simulated traffic, and both jobs running on it with their dashboard. */
@NullMarked
package io.gristmill.local.demo;

import org.jspecify.annotations.NullMarked;
