package io.gristmill.feed.settings;

import io.gristmill.config.JobSettings;
import io.gristmill.config.Section;
import io.gristmill.feed.batch.BatchSettings;
import io.gristmill.sample.Field;
import io.gristmill.sample.Schema;
import io.gristmill.store.Store;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Everything in a feed's settings file. */
public record FeedSettings(
    JobSettings job,
    InputSettings input,
    Schema schema,
    LabelSettings labels,
    Precision precision,
    @Nullable BinsSettings bins,
    @Nullable TreeSettings tree,
    BatchSettings batch,
    long seed,
    OutputSettings output)
    implements Serializable {

  /** The width of the feature values that are not binned. */
  public enum Precision {
    FLOAT,
    DOUBLE
  }

  /** Reads and checks a file's settings. Of the files that it names, only vocabularies are read. */
  public static FeedSettings read(Section root, Store store) throws IOException {
    JobSettings job =
        JobSettings.read(
            root,
            "input",
            "fields",
            "features",
            "labels",
            "precision",
            "bins",
            "tree",
            "batch",
            "seed",
            "output");
    InputSettings input = InputSettings.read(root.section("input"));
    LabelSettings labels = LabelSettings.read(root, input);
    Schema schema = SchemaSettings.read(root, input, labels, store);
    long seed = root.wholeNumber("seed", 0, Long.MIN_VALUE, Long.MAX_VALUE);
    FeedSettings settings =
        new FeedSettings(
            job,
            input,
            schema,
            labels,
            root.choice("precision", Precision.FLOAT),
            root.has("bins") ? BinsSettings.read(root.section("bins"), schema) : null,
            root.has("tree") ? TreeSettings.read(root.section("tree"), schema, seed) : null,
            BatchSettings.read(root.section("batch"), schema),
            seed,
            OutputSettings.read(root.section("output"), job));
    settings.checkTogether(root);
    return settings;
  }

  private void checkTogether(Section root) {
    for (Field field : schema.fields()) {
      if (bins == null && BinsSettings.needsBins(field)) {
        throw root.section("features")
            .error(
                field.name(),
                "a category gets its number from bins or from a hash; add"
                    + " 'bins: {path: bins.json}' and run 'gristmill bins fit', or write {kind: category, hash: 100000}");
      }
    }
    if (batch.full() && root.section("fields").has("group")) {
      throw root.section("batch")
          .error("full", "cannot hold with fields.group, since a query is never split; remove one");
    }
    if (output.topic().equals(input.topic().topic())) {
      throw root.section("output")
          .error("topic", "must differ from input.topic, or the job would read its own output");
    }
  }
}
