package io.gristmill.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.docs.Page.Block;
import io.gristmill.format.dssm.DssmWriter;
import io.gristmill.format.dssm.Precision;
import io.gristmill.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be checked of the manual and the examples without running a job. */
class ManualTest {
  private static final Pattern LISTED_COMMAND = Pattern.compile("(?m)^  ([a-z]+)  ");

  @TempDir Path folder;

  static List<Path> examples() throws IOException {
    return Page.list("examples", ".yaml");
  }

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(Page.list(".", ".md"));
    pages.addAll(Page.list("docs", ".md"));
    return pages;
  }

  @BeforeEach
  void writeTheFilesThatSettingsName() throws IOException {
    for (String name : List.of("query.bin", "doc.bin")) {
      try (DssmWriter writer = new DssmWriter(folder.resolve(name), 10, Precision.FLOAT)) {
        writer.add(new int[] {7}, new double[] {1});
        writer.finish();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleLoads(Path example) throws IOException {
    assertLoads(Files.readString(example));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void theWholeSettingsOnAPageLoad(Path page) throws IOException {
    for (Block block : Page.read(page).blocks()) {
      if (block.language().equals("yaml") && block.text().startsWith("name:")) {
        assertLoads(block.text());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    for (String link : Page.read(page).links()) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).as("%s in %s", link, page).exists();
      if (parts.length == 2) {
        assertThat(Page.read(target).anchors()).as("%s in %s", link, page).contains(parts[1]);
      }
    }
  }

  @Test
  void everyCommandHasAnExample() {
    assertThat(checkHelp("")).contains("feed", "bins fit", "tree search", "tail");
  }

  /** Checks a command and those below it, and returns their names. */
  private static List<String> checkHelp(String command) {
    String help = Cli.ok((Object[]) (command + " --help").strip().split(" ")).out();
    assertThat(help).containsPattern("(?s)Examples?:.*gristmill " + command);
    List<String> checked = new ArrayList<>(List.of(command));
    int listing = help.indexOf("Commands:");
    if (listing >= 0) {
      LISTED_COMMAND
          .matcher(help.substring(listing))
          .results()
          .forEach(below -> checked.addAll(checkHelp((command + " " + below.group(1)).strip())));
    }
    return checked;
  }

  private void assertLoads(String yaml) throws IOException {
    Path settings = Files.writeString(folder.resolve("job.yaml"), yaml);
    assertThat(Cli.ok("show", settings).out()).contains("settings of the");
  }
}
