/** Reads a job's YAML file, and says exactly which key is wrong. */
@NullMarked
package io.gristmill.config;

import org.jspecify.annotations.NullMarked;
