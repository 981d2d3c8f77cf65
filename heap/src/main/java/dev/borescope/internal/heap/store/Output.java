package dev.borescope.internal.heap.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * Writes little-endian numbers at a place in a file, for one thread. It uses {@code write} and no
 * mapping, so a full disk is an {@link UncheckedIOException} and not a signal.
 */
public final class Output {
  private static final int BUFFER_INTS = 1 << 16;

  private final FileChannel file;
  private final long start;

  /** Stores to an array are cheap even before they are compiled; those to a buffer are not. */
  private final int[] pending = new int[BUFFER_INTS];

  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(BUFFER_INTS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int count;
  private long written;

  Output(FileChannel file, long start) {
    this.file = file;
    this.start = start;
  }

  /** In bytes from the start. */
  public long position() {
    return written + (long) count * Integer.BYTES;
  }

  public void seek(long position) {
    flush();
    written = position;
  }

  public void putInt(int value) {
    if (count == BUFFER_INTS) {
      flush();
    }
    pending[count++] = value;
  }

  public void putLong(long value) {
    putInt((int) value);
    putInt((int) (value >>> Integer.SIZE));
  }

  public void putBytes(Mapped source, long at, long length) {
    source.forEachPiece(at, length, this::putBytes);
  }

  public void putBytes(ByteBuffer bytes) {
    flush();
    write(bytes);
  }

  public void flush() {
    write(pending, 0, count);
    count = 0;
  }

  void putInts(int[] values) {
    flush();
    for (long at = 0; at < values.length; at += BUFFER_INTS) {
      write(values, (int) at, (int) Math.min(BUFFER_INTS, values.length - at));
    }
  }

  private void write(int[] values, int from, int length) {
    buffer.clear().asIntBuffer().put(values, from, length);
    write(buffer.limit(length * Integer.BYTES));
  }

  private void write(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        written += file.write(bytes, start + written);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
