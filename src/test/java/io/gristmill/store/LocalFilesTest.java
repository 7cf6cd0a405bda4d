package io.gristmill.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFilesTest {
  @TempDir Path folder;

  @Test
  void aPackedFileThatIsCutAnywhereIsNamed() throws IOException {
    Path file = folder.resolve("rows.gz");
    LocalFiles.write(file, out -> out.write("1,2\n".repeat(100).getBytes(UTF_8)));
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> LocalFiles.head(file))
          .isInstanceOf(DataException.class)
          .hasMessageStartingWith(file + " is ");
    }
  }

  @Test
  void plainTextUnderAPackedNameIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("rows.gz"), "label,price\n");
    assertThatThrownBy(() -> LocalFiles.open(file))
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith(file + " is not a whole gzip file");
  }
}
