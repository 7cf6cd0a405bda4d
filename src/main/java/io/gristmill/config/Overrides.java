package io.gristmill.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gristmill.SettingsException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Applies {@code --set KEY=VALUE} to the settings of a file. */
final class Overrides {
  /** The keys inside these sections have dots of their own. */
  private static final Set<String> PROPERTIES = Set.of("kafka", "flink");

  /** A job reads and writes a topic or files, so setting one takes the place of the other. */
  private static final Map<String, String> REPLACED =
      Map.of(
          "input.files", "input.topic",
          "input.topic", "input.files",
          "output.files", "output.topic",
          "output.topic", "output.files");

  private Overrides() {}

  static Map<?, ?> apply(Map<?, ?> settings, String override) {
    int equals = override.indexOf('=');
    if (equals < 1) {
      throw new SettingsException("--set takes KEY=VALUE, as in --set batch.rows=512");
    }
    String key = override.substring(0, equals).strip();
    String text = override.substring(equals + 1).strip();
    boolean nested = text.startsWith("[") || text.startsWith("{");
    Object value = nested ? Yaml.parse("--set " + key, text.getBytes(UTF_8)) : text;
    Map<?, ?> changed = with(settings, key, value, false);
    String replaced = REPLACED.get(key);
    return replaced != null && !text.isEmpty() && has(changed, replaced)
        ? with(changed, replaced, "", false)
        : changed;
  }

  private static boolean has(Map<?, ?> settings, String key) {
    int dot = key.indexOf('.');
    return settings.get(key.substring(0, dot)) instanceof Map<?, ?> section
        && section.containsKey(key.substring(dot + 1));
  }

  private static Map<?, ?> with(Map<?, ?> section, String key, Object value, boolean wholeKey) {
    Map<Object, Object> changed = new LinkedHashMap<>(section);
    int dot = key.indexOf('.');
    if (dot < 0 || wholeKey || section.containsKey(key)) {
      changed.put(key, value);
    } else {
      String head = key.substring(0, dot);
      Map<?, ?> inner = section.get(head) instanceof Map<?, ?> map ? map : Map.of();
      changed.put(head, with(inner, key.substring(dot + 1), value, PROPERTIES.contains(head)));
    }
    return changed;
  }
}
