package dev.borescope.internal.recording.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.threads.ThreadPoll.State;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Streams polls of the threads as tagged records. Each poll has only what has changed, so an idle
 * thread costs no bytes. Writing allocates nothing, and so goes on in a full heap.
 */
public final class ThreadPollWriter {
  static final int NAME = 1;
  static final int READING = 2;
  static final int GONE = 3;
  static final int CENSUS = 4;
  static final int COUNT = 5;
  static final int EXAMPLE = 6;
  static final int END = 7;

  private static final int MAX_NAME_LENGTH = 500;

  private final DataOutputStream out;

  public ThreadPollWriter(OutputStream out) {
    // From JDK 21 only a subclass gets its whole buffer at once.
    this.out = new DataOutputStream(new BufferedOutputStream(out) {});
  }

  /** A name as the other methods take it. */
  public static byte[] encode(String name) {
    return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)).getBytes(UTF_8);
  }

  /** Comes before a thread's first reading, and after any change. */
  public void name(int tid, long id, byte[] name) throws IOException {
    out.writeByte(NAME);
    out.writeInt(tid);
    out.writeLong(id);
    text(name);
  }

  public void reading(int tid, State state, long cpuNanos) throws IOException {
    out.writeByte(READING);
    out.writeInt(tid);
    state(state);
    out.writeLong(cpuNanos);
  }

  public void gone(int tid) throws IOException {
    out.writeByte(GONE);
    out.writeInt(tid);
  }

  /** Begins a census of the virtual threads, which replaces the last. */
  public void census(boolean isComplete) throws IOException {
    out.writeByte(CENSUS);
    out.writeBoolean(isComplete);
  }

  public void count(byte[] pool, State state, int threads) throws IOException {
    out.writeByte(COUNT);
    text(pool);
    state(state);
    out.writeInt(threads);
  }

  public void example(long id, byte[] name, State state) throws IOException {
    out.writeByte(EXAMPLE);
    out.writeLong(id);
    text(name);
    state(state);
  }

  public void end(
      long nanoTime,
      long processCpuNanos,
      int processors,
      long heapBytes,
      long heapLimit,
      boolean isHeapFull)
      throws IOException {
    out.writeByte(END);
    out.writeLong(nanoTime);
    out.writeLong(processCpuNanos);
    out.writeInt(processors);
    out.writeLong(heapBytes);
    out.writeLong(heapLimit);
    out.writeBoolean(isHeapFull);
    out.flush();
  }

  @SuppressWarnings("EnumOrdinal") // The protocol's version fixes the order.
  private void state(State state) throws IOException {
    out.writeByte(state.ordinal());
  }

  private void text(byte[] text) throws IOException {
    out.writeShort(text.length);
    out.write(text);
  }
}
