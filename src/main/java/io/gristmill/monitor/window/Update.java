package io.gristmill.monitor.window;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Changes to the sums of one model, pane by pane. */
public final class Update {
  private final String model;

  /** By the time at which the pane starts. */
  final LongObjectHashMap<Sums> panes;

  /** The time of the newest prediction. */
  long newest;

  Update(String model) {
    this(model, new LongObjectHashMap<>(), 0);
  }

  private Update(String model, LongObjectHashMap<Sums> panes, long newest) {
    this.model = model;
    this.panes = panes;
    this.newest = newest;
  }

  public String model() {
    return model;
  }

  /** The same changes, for another model. */
  public Update as(String otherModel) {
    return new Update(otherModel, panes, newest);
  }

  /** How many new predictions this brings. */
  public long predictions() {
    long predictions = 0;
    for (LongObjectCursor<Sums> pane : panes) {
      predictions += pane.value.predictions();
    }
    return predictions;
  }

  public void write(DataOutput out) throws IOException {
    out.writeUTF(model);
    out.writeLong(newest);
    out.writeInt(panes.size());
    for (LongObjectCursor<Sums> pane : panes) {
      out.writeLong(pane.key);
      pane.value.write(out);
    }
  }

  public static Update read(DataInput in) throws IOException {
    Update update = new Update(in.readUTF());
    update.newest = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      update.panes.put(in.readLong(), Sums.read(in));
    }
    return update;
  }
}
