package io.gristmill.monitor.alert;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.gristmill.monitor.ScoreRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/**
 * A rule has begun or ceased to hold for a model.
 *
 * @param time the event time
 * @param details the fields that belong to the rule's kind
 */
public record Alert(
    boolean firing,
    String rule,
    String model,
    long time,
    String message,
    ScoreRecord.Fields details) {
  private static final JsonFactory JSON = new JsonFactory();

  /** The record that the job writes. */
  public byte[] toJson() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeStringField("state", firing ? "firing" : "resolved");
      json.writeStringField("kind", rule.substring(0, rule.indexOf(' ')));
      json.writeStringField("rule", rule);
      json.writeStringField("model", model);
      json.writeStringField("time", Instant.ofEpochMilli(time).toString());
      json.writeStringField("message", message);
      details.writeTo(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
