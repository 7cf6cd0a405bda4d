package io.gristmill.monitor.join;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The predictions and the gold of one id that have not expired. */
public final class Waiting {
  final List<Side> sides = new ArrayList<>();

  public boolean isEmpty() {
    return sides.isEmpty();
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(sides.size());
    for (Side side : sides) {
      side.write(out);
    }
  }

  public static Waiting read(DataInput in) throws IOException {
    Waiting waiting = new Waiting();
    for (int left = in.readInt(); left > 0; left--) {
      waiting.sides.add(Side.read(in));
    }
    return waiting;
  }
}
