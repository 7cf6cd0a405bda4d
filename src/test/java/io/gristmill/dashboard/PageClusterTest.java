package io.gristmill.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.gristmill.local.demo.Demo;
import io.gristmill.testing.Extra;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.core.fs.AutoCloseableRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real Chromium. */
@Extra
class PageClusterTest {
  private static final String FITS =
      "document.documentElement.scrollWidth <= document.documentElement.clientWidth";

  @TempDir Path folder;

  @Test
  void showsNamesAsTextAndFollowsTheJob() throws Exception {
    try (Browser browser = new Browser(folder.resolve("profile"))) {
      try (Scene scene = new Scene(folder)) {
        browser.resize(1360, 900);
        browser.open(scene.dashboard.url());
        browser.awaitText(".job", "no word yet", "No scores yet");

        scene.play();
        browser.awaitText("#attention", Scene.BAD + ": F1 over 1m is 0.667");
        browser.awaitText(".types", "Types of " + Scene.BAD, Scene.TYPE + "0.6671.0000.500200100");
        browser.awaitText(".errors", "no prediction100");
        browser.awaitText(".rejects", Scene.REJECTED);
        assertThat(browser.evaluate("document.querySelector('main :is(script, img, [onclick])')"))
            .isEqualTo("null");

        browser.evaluate("document.querySelectorAll('.models button')[1].click()");
        browser.evaluate("document.querySelector('[data-key=total]').click()");
        browser.awaitText(".types", "Types of " + Scene.GOOD, "since the start", "600600600");

        for (int width : new int[] {1360, 800, 360}) {
          browser.resize(width, 900);
          await().until(() -> browser.evaluate(FITS).equals("true"));
        }
        browser.prefer("dark");
        assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
            .isEqualTo("rgb(22, 21, 19)");
        assertThat(browser.complaints).isEmpty();
      }
      browser.awaitText("#link", "no answer");
    }
  }

  @Test
  void theDemoShowsAModelDegradeAndAFeatureDriftWithinAMinute() throws Exception {
    try (AutoCloseableRegistry parts = new AutoCloseableRegistry();
        Browser browser = new Browser(folder)) {
      Demo demo = new Demo(0, 0, parts);
      long start = System.nanoTime();
      demo.startJobs(() -> false);
      browser.open(demo.dashboard().url());
      browser.awaitText("#attention", "v8: F1 over 10s", "price has drifted");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMinutes(1));
      assertThat(browser.evaluate("document.querySelectorAll('#attention li').length"))
          .isEqualTo("2");
      browser.awaitText(".version", "bins ", "tree ");
      assertThat(browser.complaints).isEmpty();
    }
  }
}
