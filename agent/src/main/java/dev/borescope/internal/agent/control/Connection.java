package dev.borescope.internal.agent.control;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.BooleanSupplier;

/**
 * The agent's end of one command's socket, which {@code connection.c} opens and closes. Unlike a
 * channel, it survives an application that interrupts every thread.
 */
final class Connection extends OutputStream {
  /** If the application closes the socket, a wait that is in progress does not notice. */
  private static final int LONGEST_POLL_MILLIS = 1000;

  /** The descriptor, and what tells whether the application has closed it. */
  private final long socket;

  private final byte[] signal = new byte[1];
  private volatile boolean lost;

  Connection(int socket) {
    this.socket = identify(socket);
  }

  InputStream input() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = receive(socket, bytes, offset, length);
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Waits until the command has hung up, this is closed, the time has passed or the work ends. */
  void awaitEnd(long nanos, BooleanSupplier goesOn) {
    long start = System.nanoTime();
    for (long left; (left = nanos - (System.nanoTime() - start)) > 0; ) {
      if (hasInput(socket, (int) Math.min(LONGEST_POLL_MILLIS, 1 + left / 1_000_000))
          || !goesOn.getAsBoolean()) {
        return;
      }
    }
  }

  /** Takes one byte, however late it comes, or returns false at the end. It allocates nothing. */
  boolean awaitByte() throws IOException {
    while (!hasInput(socket, LONGEST_POLL_MILLIS)) {
      // A command that is suspended asks for nothing, and so costs nothing.
    }
    return receive(socket, signal, 0, 1) > 0;
  }

  /** Waits for so many milliseconds at most, and returns whether the command has hung up. */
  boolean awaitHangUp(int millis) {
    return hasInput(socket, millis);
  }

  /**
   * Lets a write wait for as long as the command lives. For a recording, whose queue bounds what a
   * suspended command costs, and whose file can then say what it lost.
   */
  void bePatient() {
    removeSendTimeout(socket);
  }

  /** Whether the command has gone, or has stopped reading. */
  boolean isLost() {
    return lost;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  /** Never fails: a command that was killed is no reason to print on the application's streams. */
  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (!lost && !send(socket, bytes, offset, offset + length)) {
      lost = true;
      endInput(socket);
    }
  }

  /**
   * Ends {@link #awaitEnd}. The command sees the end of the stream only once all is cleared up, so
   * that it can start another recording at once.
   */
  @Override
  public void close() {
    endInput(socket);
  }

  private static native long identify(int descriptor);

  private static native int receive(long socket, byte[] bytes, int offset, int length)
      throws IOException;

  private static native boolean send(long socket, byte[] bytes, int from, int to);

  private static native boolean hasInput(long socket, int timeoutMillis);

  private static native void removeSendTimeout(long socket);

  private static native void endInput(long socket);
}
