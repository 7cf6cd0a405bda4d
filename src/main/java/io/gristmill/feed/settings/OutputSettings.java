package io.gristmill.feed.settings;

import io.gristmill.config.JobSettings;
import io.gristmill.config.Section;
import io.gristmill.config.TopicRange;
import java.io.Serializable;

/** The {@code output} settings. */
public record OutputSettings(String topic) implements Serializable {

  static OutputSettings read(Section output, JobSettings job) {
    output.allow("topic");
    return new OutputSettings(
        output.has("topic") ? TopicRange.topicName(output, "topic") : job.name() + ".batches");
  }
}
