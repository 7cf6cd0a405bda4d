package io.gristmill.binning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gristmill.SettingsException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinParametersTest {
  private static final List<String> NAMES = List.of("age", "city", "7");

  @Test
  void wordsAndMapsTakeAliasesAndLists() {
    BinParameters words =
        BinParameters.parse(List.of("max_bins=63", "cat_feature=0,2", "bundle=False"));
    BinParameters map =
        BinParameters.of(
            Map.of("max_bin", 63, "categorical_feature", List.of(0, 2), "enable_bundle", "False"));

    assertThat(words).isEqualTo(map).isEqualTo(BinParameters.of(words.given()));
    assertThat(words.maxBin()).isEqualTo(63);
    assertThat(words.enableBundle()).isFalse();
    assertThat(words.minDataInBin()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"0,2;{0, 2}", "[0, 1];{0, 1}", "name:city,7;{1, 2}", "age;{0}"})
  void columnsGoByNumberOrName(String listed, String expected) {
    BinParameters parameters = BinParameters.DEFAULTS.with("categorical_feature", listed);
    assertThat(parameters.columns("categorical_feature", NAMES)).hasToString(expected);
  }

  @Test
  void theSampleSeedFollowsSeedUnlessItIsGiven() {
    // The generator's first draw from 1 is 41, as in the C library that it imitates.
    assertThat(BinParameters.parse(List.of("seed=1")).sampleSeed()).isEqualTo(41);
    assertThat(BinParameters.parse(List.of("data_seed=5", "seed=1")).sampleSeed()).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "maxbin=3;did you mean 'max_bin'?",
        "max_bin=1;max_bin must be at least 2, not 1",
        "max_bin=many;max_bin takes whole numbers",
        "max_bin_by_feature=4,1;must be at least 2",
        "use_missing=maybe;must be true or false",
        "max_bin;write it as max_bin=63",
        "categorical_feature=3;the 3 features are numbered from 0",
        "categorical_feature=name:cty;did you mean 'city'?"
      })
  void aMistakeIsNamed(String word, String message) {
    assertThatThrownBy(() -> BinParameters.parse(List.of(word)).columns("cat_feature", NAMES))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message);
  }
}
