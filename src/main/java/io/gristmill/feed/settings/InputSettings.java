package io.gristmill.feed.settings;

import io.gristmill.config.Section;
import io.gristmill.config.TopicRange;
import io.gristmill.format.Format;
import io.gristmill.format.Layout;
import java.io.Serializable;
import java.util.List;

/**
 * The {@code input} settings.
 *
 * @param maxRejected the share of rejected records above which the settings are taken to be wrong
 */
public record InputSettings(TopicRange topic, Layout layout, double maxRejected)
    implements Serializable {
  private static final double USUAL_MAX_REJECTED = 0.95;

  static InputSettings read(Section input) {
    input.allow(
        "topic",
        "from",
        "until",
        "format",
        "columns",
        "separator",
        "decimal_comma",
        "slot_order",
        "max_rejected");
    TopicRange topic = TopicRange.read(input);
    Layout layout = layout(input, input.choice("format", Format.JSON));
    if (layout.format().isTable() && layout.columns().isEmpty()) {
      throw input.error(
          "columns",
          "a topic has no header, so name the columns in order, as in [label, \"I{1..13}\"]");
    }
    double maxRejected =
        input.has("max_rejected") ? input.number("max_rejected", 0, 1) : USUAL_MAX_REJECTED;
    return new InputSettings(topic, layout, maxRejected);
  }

  private static Layout layout(Section input, Format format) {
    Layout layout =
        Layout.of(format)
            .withColumns(Ranges.names(input, "columns"))
            .withDecimalComma(input.flag("decimal_comma", false))
            .withSlotOrder(input.choice("slot_order", Layout.SlotOrder.AUTO));
    return input.has("separator")
        ? layout.withSeparator(input.parsed("separator", InputSettings::separator))
        : layout;
  }

  private static char separator(String text) {
    if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1) {
      throw new IllegalArgumentException("expected one character, or 'tab'");
    }
    return text.charAt(0);
  }

  boolean isLibSvm() {
    return layout.format() == Format.LIBSVM;
  }

  /** The sparse features that the format has by itself. */
  List<String> builtInFeatures() {
    return isLibSvm() ? List.of("features") : List.of();
  }

  /**
   * Whether all of the input exists when the job starts, so that nothing is gained by a short
   * batch.
   */
  public boolean isComplete() {
    return topic.until() == TopicRange.END;
  }
}
