package io.gristmill.flink.monitor;

import io.gristmill.flink.Message;
import io.gristmill.flink.Rejects;
import io.gristmill.flink.Status;
import io.gristmill.monitor.Intake;
import io.gristmill.monitor.MonitorSettings;
import io.gristmill.monitor.window.Update;
import io.gristmill.monitor.window.Updates;
import org.apache.flink.metrics.Counter;

/** Reads predictions that carry their own gold, and adds them up before the shuffle by model. */
final class CountOperator extends ReadOperator<Update> {
  private static final long serialVersionUID = 1L;

  private transient Updates updates;
  private transient Counter unlabelled;

  CountOperator(MonitorSettings settings, Status status, Rejects rejects) {
    super(settings, status, Intake.Kind.PREDICTION, rejects);
  }

  @Override
  public void open() throws Exception {
    super.open();
    updates = new Updates(settings.windows());
    unlabelled = counter("unlabelled");
  }

  @Override
  void accept(Message message) {
    if (!intake.addTo(updates)) {
      unlabelled.inc();
    }
    if (updates.isFull()) {
      flush();
    }
  }

  @Override
  void flush() {
    updates.drain(this::emit);
  }
}
