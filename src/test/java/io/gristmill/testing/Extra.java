package io.gristmill.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks a test that needs outside data or programs. Such tests run under {@code -Pextra}, where
 * they fail, and never skip, if what they need is missing.
 */
@Tag("extra")
@Retention(RetentionPolicy.RUNTIME)
public @interface Extra {}
