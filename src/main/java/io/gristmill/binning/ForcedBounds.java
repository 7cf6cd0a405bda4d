package io.gristmill.binning;

import com.carrotsearch.hppc.DoubleArrayList;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.gristmill.SettingsException;
import io.gristmill.store.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;

/** Reads {@code forcedbins_filename}: {@code [{"feature": 0, "bin_upper_bound": [0.3, 0.4]}]}. */
final class ForcedBounds {
  private ForcedBounds() {}

  /** Adds the file's bounds to those of each column. Categorical columns take none. */
  static void read(Path file, double[][] bounds, BitSet categorical) {
    try (JsonParser json = new JsonFactory().createParser(LocalFiles.open(file))) {
      expect(json, json.nextToken() == JsonToken.START_ARRAY, "a list of features");
      while (json.nextToken() != JsonToken.END_ARRAY) {
        readFeature(json, bounds, categorical);
      }
    } catch (JsonProcessingException e) {
      throw new SettingsException(
          file + ", line " + e.getLocation().getLineNr() + ": " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new SettingsException("forcedbins_filename: cannot read " + file.toAbsolutePath(), e);
    }
  }

  private static void readFeature(JsonParser json, double[][] bounds, BitSet categorical)
      throws IOException {
    expect(json, json.hasToken(JsonToken.START_OBJECT), "{\"feature\", \"bin_upper_bound\"}");
    int column = -1;
    DoubleArrayList listed = new DoubleArrayList();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      if (key.equals("feature")) {
        column = json.getIntValue();
      } else if (key.equals("bin_upper_bound")) {
        expect(json, token == JsonToken.START_ARRAY, "a list of bounds");
        while (json.nextToken() != JsonToken.END_ARRAY) {
          expect(json, Double.isFinite(json.getDoubleValue()), "a finite bound");
          listed.add(json.getDoubleValue());
        }
      } else {
        json.skipChildren();
      }
    }
    expect(json, column >= 0 && column < bounds.length, "a \"feature\" below " + bounds.length);
    expect(json, !listed.isEmpty(), "numbers under \"bin_upper_bound\"");
    if (!categorical.get(column)) {
      DoubleArrayList kept = DoubleArrayList.from(bounds[column]);
      for (double bound : listed.toArray()) {
        if (kept.isEmpty() || kept.get(kept.size() - 1) != bound) {
          kept.add(bound);
        }
      }
      bounds[column] = kept.toArray();
    }
  }

  private static void expect(JsonParser json, boolean holds, String what) throws IOException {
    if (!holds) {
      throw new JsonParseException(json, "expected " + what);
    }
  }
}
