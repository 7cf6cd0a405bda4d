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
      expect(json, json.nextToken() == null, "nothing after the list");
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
      throw new SettingsException(file + line + ": " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new SettingsException("forcedbins_filename: cannot read " + file.toAbsolutePath(), e);
    }
  }

  private static void readFeature(JsonParser json, double[][] bounds, BitSet categorical)
      throws IOException {
    expect(json, json.hasToken(JsonToken.START_OBJECT), "{\"feature\", \"bin_upper_bound\"}");
    int column = -1;
    DoubleArrayList listed = null;
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      if (key.equals("feature")) {
        boolean whole = json.currentToken().isNumeric() && json.getDoubleValue() % 1 == 0;
        expect(json, whole, "a column's number, without quotes");
        column = json.getIntValue();
      } else if (key.equals("bin_upper_bound")) {
        listed = readBounds(json);
      } else {
        json.skipChildren();
      }
    }
    expect(json, column >= 0 && column < bounds.length, "a \"feature\" below " + bounds.length);
    if (listed == null) {
      throw new JsonParseException(json, "expected the key \"bin_upper_bound\"");
    }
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

  private static DoubleArrayList readBounds(JsonParser json) throws IOException {
    expect(json, json.hasToken(JsonToken.START_ARRAY), "a list of bounds");
    DoubleArrayList bounds = new DoubleArrayList();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      expect(json, json.currentToken().isNumeric(), "a number, without quotes");
      expect(json, Double.isFinite(json.getDoubleValue()), "a finite bound");
      bounds.add(json.getDoubleValue());
    }
    return bounds;
  }

  private static void expect(JsonParser json, boolean holds, String what) throws IOException {
    if (!holds) {
      throw new JsonParseException(json, "expected " + what);
    }
  }
}
