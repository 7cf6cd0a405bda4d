package io.gristmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void numbersLookTheSameInAnyLanguage(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("rows.libsvm"), "1 1:2\n".repeat(1500));
    Locale.setDefault(Locale.Category.FORMAT, Locale.GERMANY);
    assertThat(Cli.ok("show", file).out()).contains("1,500 rows");
  }
}
