package dev.borescope.internal.agent.platform;

import java.io.IOException;
import java.io.OutputStream;

/**
 * An outgoing TCP connection. It avoids {@code java.net}, which would read its system properties
 * before the application could set them. Bound in {@code peer.c}.
 */
public final class Peer extends OutputStream {
  /** A peer that takes nothing for this long fails the write, and so cannot hold up an exit. */
  private static final int PATIENCE_SECONDS = 30;

  private final int descriptor;
  private final long[] opened = new long[FileCalls.STATUS_LENGTH];

  public Peer(String host, int port) throws IOException {
    descriptor = open(host, Integer.toString(port), PATIENCE_SECONDS);
    if (descriptor < 0) {
      throw new IOException("no connection");
    }
    FileCalls.descriptorStatus(descriptor, opened);
  }

  /** Waits for a byte. Returns -1 once either side has closed. */
  public int read() {
    return receive(number());
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    FileCalls.write(number(), FileCalls.AT_END, bytes, offset, length);
  }

  /** Keeps the descriptor, whose number a reader may still be about to use. */
  @Override
  public void close() {
    shutDown(number());
  }

  /** Gives -1, on which every call fails, if the application has closed and reused the number. */
  private int number() {
    long[] now = new long[FileCalls.STATUS_LENGTH];
    try {
      return FileCalls.descriptorStatus(descriptor, now) && FileCalls.isSameFile(now, opened)
          ? descriptor
          : -1;
    } catch (IOException e) {
      return -1;
    }
  }

  private static native int open(String host, String port, int patienceSeconds);

  private static native int receive(int descriptor);

  private static native void shutDown(int descriptor);
}
