package io.gristmill.monitor;

import io.gristmill.config.Section;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of a prediction record are called in the user's JSON. A dotted name reaches into
 * nested objects. The id and the time are read only if they are named.
 */
public record PredictionFields(
    String model, String gold, String predicted, @Nullable String id, @Nullable String time)
    implements Serializable {

  public static final PredictionFields DEFAULT =
      new PredictionFields("model", "gold", "predicted", null, null);

  /** Reads the {@code fields} section of a job's settings. */
  static PredictionFields read(Section fields) {
    fields.allow("model", "gold", "predicted", "id", "time");
    PredictionFields names =
        new PredictionFields(
            fields.text("model", DEFAULT.model),
            fields.text("gold", DEFAULT.gold),
            fields.text("predicted", DEFAULT.predicted),
            fields.has("id") ? fields.text("id") : null,
            fields.has("time") ? fields.text("time") : null);
    List<@Nullable String> all =
        Arrays.asList(names.model, names.gold, names.predicted, names.id, names.time);
    for (String key : fields.keys()) {
      if (fields.has(key) && Collections.frequency(all, fields.text(key)) > 1) {
        throw fields.error(key, "another part of the record has this name too; name another field");
      }
    }
    return names;
  }

  public PredictionFields withId(String name) {
    return new PredictionFields(model, gold, predicted, name, time);
  }
}
