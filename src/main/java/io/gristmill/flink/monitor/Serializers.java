package io.gristmill.flink.monitor;

import io.gristmill.flink.VersionedSerializer;
import io.gristmill.monitor.alert.AlertState;
import io.gristmill.monitor.alert.Reading;
import io.gristmill.monitor.join.Arrival;
import io.gristmill.monitor.join.Waiting;
import io.gristmill.monitor.window.Sums;
import io.gristmill.monitor.window.Total;
import io.gristmill.monitor.window.Update;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** How the monitor's state and records are stored. Snapshots hold these classes' names. */
final class Serializers {
  private Serializers() {}

  /** No form has changed yet. One that does overrides this, and reads each version so far. */
  private abstract static class FirstVersion<T> extends VersionedSerializer<T> {
    private static final long serialVersionUID = 1L;

    @Override
    protected int version() {
      return 1;
    }
  }

  static final class OfSums extends FirstVersion<Sums> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Sums value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Sums read(int version, DataInputView in) throws IOException {
      return Sums.read(in);
    }
  }

  static final class OfTotal extends FirstVersion<Total> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Total value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Total read(int version, DataInputView in) throws IOException {
      return Total.read(in);
    }
  }

  static final class OfWaiting extends FirstVersion<Waiting> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Waiting value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Waiting read(int version, DataInputView in) throws IOException {
      return Waiting.read(in);
    }
  }

  static final class OfAlertState extends FirstVersion<AlertState> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(AlertState value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected AlertState read(int version, DataInputView in) throws IOException {
      return AlertState.read(in);
    }
  }

  static final class OfUpdate extends FirstVersion<Update> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Update value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Update read(int version, DataInputView in) throws IOException {
      return Update.read(in);
    }
  }

  static final class OfArrival extends FirstVersion<Arrival> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Arrival value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Arrival read(int version, DataInputView in) throws IOException {
      return Arrival.read(in);
    }
  }

  static final class OfReading extends FirstVersion<Reading> {
    private static final long serialVersionUID = 1L;

    @Override
    protected void write(Reading value, DataOutputView out) throws IOException {
      value.write(out);
    }

    @Override
    protected Reading read(int version, DataInputView in) throws IOException {
      return Reading.read(in);
    }
  }
}
