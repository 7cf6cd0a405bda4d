package io.gristmill.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The dashboard's one JSON mapper. */
final class Json {
  static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  /** Anyone may write to a topic, so what is not JSON reads as a record with no fields. */
  static JsonNode parse(byte @Nullable [] value) {
    try {
      return value == null ? MissingNode.getInstance() : MAPPER.readTree(value);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** A ratio, or NaN for null. */
  static double ratio(JsonNode node) {
    return node.isNumber() ? node.asDouble() : Double.NaN;
  }
}
