package io.gristmill.flink.monitor;

import io.gristmill.flink.VersionedSerializer;
import io.gristmill.monitor.alert.AlertState;
import io.gristmill.monitor.alert.Reading;
import io.gristmill.monitor.join.Arrival;
import io.gristmill.monitor.join.Waiting;
import io.gristmill.monitor.window.Sums;
import io.gristmill.monitor.window.Total;
import io.gristmill.monitor.window.Update;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** How the monitor's state and records are stored. Snapshots hold these classes' names. */
@SuppressWarnings("serial") // Java serialization only ships them to the tasks.
final class Serializers {
  private Serializers() {}

  static final class OfSums extends FirstVersion<Sums> {
    OfSums() {
      super(Sums::write, Sums::read);
    }
  }

  static final class OfTotal extends FirstVersion<Total> {
    OfTotal() {
      super(Total::write, Total::read);
    }
  }

  static final class OfWaiting extends FirstVersion<Waiting> {
    OfWaiting() {
      super(Waiting::write, Waiting::read);
    }
  }

  static final class OfAlertState extends FirstVersion<AlertState> {
    OfAlertState() {
      super(AlertState::write, AlertState::read);
    }
  }

  static final class OfUpdate extends FirstVersion<Update> {
    OfUpdate() {
      super(Update::write, Update::read);
    }
  }

  static final class OfArrival extends FirstVersion<Arrival> {
    OfArrival() {
      super(Arrival::write, Arrival::read);
    }
  }

  static final class OfReading extends FirstVersion<Reading> {
    OfReading() {
      super(Reading::write, Reading::read);
    }
  }

  private interface Writer<T> extends Serializable {
    void write(T value, DataOutput out) throws IOException;
  }

  private interface Reader<T> extends Serializable {
    T read(DataInput in) throws IOException;
  }

  /** A form that has never changed. One that does gets a serializer that reads each version. */
  private abstract static class FirstVersion<T> extends VersionedSerializer<T> {
    private final Writer<T> writer;
    private final Reader<T> reader;

    FirstVersion(Writer<T> writer, Reader<T> reader) {
      this.writer = writer;
      this.reader = reader;
    }

    @Override
    protected int version() {
      return 1;
    }

    @Override
    protected void write(T value, DataOutputView out) throws IOException {
      writer.write(value, out);
    }

    @Override
    protected T read(int version, DataInputView in) throws IOException {
      return reader.read(in);
    }
  }
}
