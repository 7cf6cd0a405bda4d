package io.gristmill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.gristmill.testing.Extra;
import io.gristmill.testing.Outside;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped Prometheus files, in the real programs. */
@Extra
class PrometheusClusterTest {
  private static final Path SHIPPED = Path.of("deploy", "prometheus");

  @Test
  void promtoolAcceptsTheFilesAndEachRuleFiresWhenItShould() throws Exception {
    for (String config : new String[] {"prometheus.yml", "local.yml"}) {
      assertThat(Outside.run("promtool", "check", "config", SHIPPED.resolve(config)))
          .contains("7 rules found");
    }
    assertThat(Outside.run("promtool", "test", "rules", "src/test/resources/prometheus/cases.yml"))
        .contains("SUCCESS");
  }

  @Test
  void prometheusScrapesTheScoresAndFiresARule(@TempDir Path folder) throws Exception {
    try (Scene scene = new Scene(folder)) {
      scene.play();
      Files.copy(SHIPPED.resolve("rules.yml"), folder.resolve("rules.yml"));
      Path config =
          Files.writeString(
              folder.resolve("local.yml"),
              Files.readString(SHIPPED.resolve("local.yml"))
                  .replace("127.0.0.1:8080", URI.create(scene.dashboard.url()).getAuthority())
                  .replace("5s", "1s"));
      String address = freeAddress();
      Process prometheus =
          new ProcessBuilder(
                  Outside.program("prometheus"),
                  "--config.file=" + config,
                  "--storage.tsdb.path=" + folder.resolve("data"),
                  "--web.listen-address=" + address)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("prometheus.log").toFile())
              .start();
      try {
        JsonNode scores = query(address, "sort(gristmill_model_window_type_f1{window='1m'})");
        assertThat(scores.findValuesAsText("model")).containsExactly(Scene.BAD, Scene.GOOD);
        assertThat(scores.findValuesAsText("type")).containsOnly(Scene.TYPE);
        assertThat(scores.at("/0/value/1").asDouble()).isEqualTo(2.0 / 3);
        assertThat(query(address, "ALERTS{alertname='GristmillLowF1'}").findValuesAsText("model"))
            .containsExactly(Scene.BAD);
      } finally {
        prometheus.destroy();
        prometheus.waitFor();
      }
    }
  }

  private static String freeAddress() throws Exception {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Dashboard.LOOPBACK + ":" + socket.getLocalPort();
    }
  }

  /** Waits for a query to have a result. */
  private static JsonNode query(String address, String query) {
    String url = "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8);
    return await()
        .atMost(Scene.PATIENCE)
        .ignoreExceptions()
        .until(() -> Scene.json(url).at("/data/result"), result -> !result.isEmpty());
  }
}
