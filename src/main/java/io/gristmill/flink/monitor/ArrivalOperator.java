package io.gristmill.flink.monitor;

import io.gristmill.flink.Message;
import io.gristmill.flink.Rejects;
import io.gristmill.flink.Status;
import io.gristmill.monitor.Intake;
import io.gristmill.monitor.MonitorSettings;
import io.gristmill.monitor.join.Arrival;
import io.gristmill.monitor.join.Stamp;

/** Reads predictions or gold, and sends each record on to the join. */
final class ArrivalOperator extends ReadOperator<Arrival> {
  private static final long serialVersionUID = 1L;

  ArrivalOperator(MonitorSettings settings, Status status, Intake.Kind kind, Rejects rejects) {
    super(settings, status, kind, rejects);
  }

  @Override
  void accept(Message message) {
    Stamp stamp =
        new Stamp(
            intake.time(),
            message.timestamp(),
            message.partition(),
            message.offset(),
            records.line());
    emit(intake.toArrival(stamp, records.own()));
  }

  @Override
  void flush() {}
}
