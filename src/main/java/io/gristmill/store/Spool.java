package io.gristmill.store;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * A temporary file that is filled once and then read, for what may be too big for the heap. It has
 * no name on the disk, so not even a killed process leaves it behind.
 */
public final class Spool implements Closeable {
  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
  private long drained;

  public Spool() throws IOException {
    channel =
        FileChannel.open(Files.createTempFile("gristmill", null), READ, WRITE, DELETE_ON_CLOSE);
  }

  public long size() {
    return drained + buffer.position();
  }

  public void putInt(int value) throws IOException {
    withRoom().putInt(value);
  }

  public void putLong(long value) throws IOException {
    withRoom().putLong(value);
  }

  public void put(byte[] bytes, int from, int to) throws IOException {
    for (int at = from; at < to; ) {
      int length = Math.min(withRoom().remaining(), to - at);
      buffer.put(bytes, at, length);
      at += length;
    }
  }

  /** Appends the rest of a stream. */
  void put(InputStream in) throws IOException {
    drain();
    drained += in.transferTo(Channels.newOutputStream(channel));
  }

  /** What has been put so far, for reading in any order. */
  public MappedFile map() throws IOException {
    drain();
    return new MappedFile(channel);
  }

  /** Ends the filling, and reads from the start. */
  public InputStream read() throws IOException {
    drain();
    return Channels.newInputStream(channel.position(0));
  }

  private ByteBuffer withRoom() throws IOException {
    if (buffer.remaining() < Long.BYTES) {
      drain();
    }
    return buffer;
  }

  private void drain() throws IOException {
    buffer.flip();
    while (buffer.hasRemaining()) {
      drained += channel.write(buffer);
    }
    buffer.clear();
  }

  /** A mapping outlives this, and keeps the disk space until it is collected. */
  @Override
  public void close() throws IOException {
    channel.close();
  }
}
