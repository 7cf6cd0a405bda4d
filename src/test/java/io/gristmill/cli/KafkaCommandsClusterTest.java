package io.gristmill.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gristmill.format.arrow.ArrowColumn;
import io.gristmill.format.arrow.ArrowWriter;
import io.gristmill.testing.Cli;
import io.gristmill.testing.TestBroker;
import io.gristmill.testing.TestKafka;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaCommandsClusterTest {
  private final TestKafka kafka = TestBroker.kafka();
  private final String topic = TestBroker.unique("lines");

  @TempDir Path folder;

  @Test
  void publishesEachLineAsItsOwnBytes() throws IOException {
    Path file = folder.resolve("lines.txt.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("\uFEFFone\r\n\r\n  \ntwo\rthree\t\n".getBytes(UTF_8));
      out.write(new byte[] {'x', (byte) 0xff});
    }

    assertThat(run("publish", topic, file, "--partitions", 2).out()).contains("4 lines");
    assertThat(
            kafka.read(topic).stream()
                .map(record -> record.partition() + new String(record.value(), ISO_8859_1)))
        .containsExactlyInAnyOrder("0one", "1two", "0three\t", "1x\u00ff");
    assertThat(run("publish", topic, file, "--partitions", 3).status()).isEqualTo(2);
  }

  @Test
  void saysWhichLineIsTooLongAndHowManyWerePublished() throws IOException {
    kafka.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
    Path file = Files.writeString(folder.resolve("long.txt"), "header\nshort\n" + "x".repeat(3000));

    Cli result = run("publish", topic, file, "--skip", 1);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("long.txt:3: the line is longer", "1 lines were published");
    assertThat(kafka.readText(topic)).containsExactly("short");
  }

  @Test
  void showsBatchesScoresAndRejects() {
    byte[] batch =
        new ArrowWriter(
                List.of(ArrowColumn.longs("id", () -> new long[] {7, 8})),
                Map.of("gristmill.bins", "abc"))
            .write(2);
    String score =
        "{\"model\":\"v7\",\"window\":\"total\",\"final\":true,\"sequences\":2,\"gold\":4,\"predicted\":5,\"correct\":3,\"precision\":0.6,\"recall\":0.75,\"f1\":0.66666}";
    var reject = new ProducerRecord<byte[], byte[]>(topic, "\u001b[2Jbad".getBytes(UTF_8));
    reject.headers().add("reason", "no label".getBytes(UTF_8));
    kafka.createTopic(topic, 1);
    kafka.publish(
        List.of(
            new ProducerRecord<>(topic, batch),
            new ProducerRecord<>(topic, score.getBytes(UTF_8)),
            reject));

    assertThat(run("tail", topic).out())
        .contains("2 rows", "bins abc", "id=7", "v7  total  f1 0.6667", "no label", "\\x1b[2Jbad");
    assertThat(run("tail", topic, "--raw", "--limit", 2).out().lines())
        .containsExactly("{\"id\":7}", "{\"id\":8}", score);
  }

  @Test
  void namesTheMistake() throws IOException {
    kafka.createTopic(topic + "-purchases", 1);
    assertThat(run("tail", topic + "-purchase").err())
        .contains("did you mean '" + topic + "-purchases'");
    assertThat(run("tail", topic, "--set", "max.poll.records=many").err())
        .contains("max.poll.records");
    assertThat(run("tail", topic, "--set", "client.id=${env:NOT_SET_ANYWHERE}").err())
        .contains("NOT_SET_ANYWHERE", "not set");

    int port;
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = taken.getLocalPort();
      assertThat(Cli.run("broker", "--port", port).err()).contains("cannot listen on port " + port);
    }
    assertThat(Cli.run("tail", topic, "-b", "127.0.0.1:" + port).err())
        .contains("no Kafka broker answers");
  }

  private static Cli run(Object... args) {
    return Cli.run(
        Stream.concat(Stream.of(args), Stream.of("--bootstrap", TestBroker.address())).toArray());
  }
}
