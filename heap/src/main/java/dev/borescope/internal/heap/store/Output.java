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
  /**
   * Long output goes in aligned writes of this many bytes. Linux then caches and maps it in huge
   * pages, which makes writing it and random reads of it much faster.
   */
  public static final int HUGE_PAGE = 2 << 20;

  private static final int PENDING_INTS = 1 << 12;

  private final FileChannel file;
  private final long start;

  /** Stores to an array are cheap even before they are compiled; those to a buffer are not. */
  private final int[] pending = new int[PENDING_INTS];

  /** It grows to a huge page once it has been full. */
  private ByteBuffer buffer = allocate(PENDING_INTS * Integer.BYTES);

  private int count;
  private long written;

  Output(FileChannel file, long start) {
    this.file = file;
    this.start = start;
  }

  /** In bytes from the start. */
  public long position() {
    return written + buffer.position() + (long) count * Integer.BYTES;
  }

  public void seek(long position) {
    flush();
    written = position;
  }

  public void putInt(int value) {
    if (count == PENDING_INTS) {
      bufferPending();
    }
    pending[count++] = value;
  }

  public void putLong(long value) {
    putInt((int) value);
    putInt((int) (value >>> Integer.SIZE));
  }

  public void putInts(int[] values, int length) {
    bufferPending();
    bufferInts(values, length);
  }

  public void putBytes(Mapped source, long at, long length) {
    source.forEachPiece(at, length, this::putBytes);
  }

  /** Numbers may not follow a count of bytes that is no multiple of four. */
  public void putBytes(ByteBuffer bytes) {
    bufferPending();
    while (bytes.hasRemaining()) {
      int length = Math.min(bytes.remaining(), makeRoom());
      buffer.put(bytes.slice(bytes.position(), length));
      bytes.position(bytes.position() + length);
    }
  }

  public void putZeros(long length) {
    ByteBuffer zeros = ByteBuffer.allocate(PENDING_INTS * Integer.BYTES);
    for (long left = length; left > 0; left -= zeros.capacity()) {
      putBytes(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
    }
  }

  public void flush() {
    bufferPending();
    writeBuffer();
  }

  private void bufferPending() {
    bufferInts(pending, count);
    count = 0;
  }

  private void bufferInts(int[] values, int length) {
    for (int at = 0; at < length; ) {
      int some = Math.min(length - at, makeRoom() / Integer.BYTES);
      buffer.asIntBuffer().put(values, at, some);
      buffer.position(buffer.position() + some * Integer.BYTES);
      at += some;
    }
  }

  /** Returns how many bytes the buffer takes before it must be written, which is never none. */
  private int makeRoom() {
    int pageRest = HUGE_PAGE - (int) ((start + written) % HUGE_PAGE);
    if (buffer.position() == pageRest) {
      writeBuffer();
      pageRest = HUGE_PAGE;
    } else if (!buffer.hasRemaining()) {
      buffer = allocate(HUGE_PAGE).put(buffer.flip());
    }
    return Math.min(pageRest, buffer.capacity()) - buffer.position();
  }

  private void writeBuffer() {
    try {
      for (buffer.flip(); buffer.hasRemaining(); ) {
        written += file.write(buffer, start + written);
      }
      buffer.clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
