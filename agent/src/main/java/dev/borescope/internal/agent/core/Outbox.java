package dev.borescope.internal.agent.core;

import dev.borescope.internal.agent.platform.AgentThreads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries what is shown at once, and belongs in no recording, from the application's threads to a
 * command. Those threads take no lock and never wait: they ask for room, and without it leave their
 * message out. One thread delivers.
 */
public final class Outbox {
  /** It can be passed by one message for each thread that has just seen room. */
  public static final int CAPACITY = (int) Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 64);

  /** An array's header and the queue's node. */
  private static final int OVERHEAD_BYTES = 48;

  private static final int BATCH_BYTES = 16 << 10;
  private static final long POLL_NANOS = 20_000_000;
  private static final long EXIT_PATIENCE_NANOS = 500_000_000;

  private final Queue<byte[]> messages = new ConcurrentLinkedQueue<>();

  /** Of the messages that have not been written yet. */
  private final AtomicLong bytes = new AtomicLong();

  private volatile boolean isClosed;

  public Outbox() {
    // Links the queue's code, which a probe must not be the first to need.
    messages.add(new byte[0]);
    messages.add(new byte[0]);
    messages.clear();
  }

  public boolean hasRoom() {
    return bytes.get() < CAPACITY && !isClosed;
  }

  /** Takes a message even if there is no room. */
  public void add(byte[] message) {
    messages.add(message);
    bytes.addAndGet(message.length + OVERHEAD_BYTES);
  }

  /** What it holds is still delivered. */
  public void close() {
    isClosed = true;
  }

  /** Returns once it is closed and empty. If the stream fails, it closes. */
  public void deliverTo(OutputStream out) throws IOException {
    try {
      byte[] batch = new byte[BATCH_BYTES];
      for (boolean last = false; !last; ) {
        last = isClosed;
        if (!deliverAll(batch, out) && !last) {
          AgentThreads.pause(POLL_NANOS);
        }
      }
    } finally {
      isClosed = true;
      messages.clear();
      bytes.set(0);
    }
  }

  /** Holds up an exiting JVM for a moment, since its last messages may say why it exits. */
  public void awaitDeliveryAtExit() {
    long start = System.nanoTime();
    while (bytes.get() > 0 && System.nanoTime() - start < EXIT_PATIENCE_NANOS) {
      AgentThreads.pause(POLL_NANOS / 10);
    }
  }

  /** Allocates nothing, so it goes on in a full heap. Returns whether there were any. */
  private boolean deliverAll(byte[] batch, OutputStream out) throws IOException {
    boolean any = false;
    int length = 0;
    long taken = 0;
    for (byte[] message; (message = messages.poll()) != null; any = true) {
      if (length + message.length > batch.length) {
        out.write(batch, 0, length);
        bytes.addAndGet(-taken);
        length = 0;
        taken = 0;
      }
      if (message.length > batch.length) {
        out.write(message, 0, message.length);
      } else {
        System.arraycopy(message, 0, batch, length, message.length);
        length += message.length;
      }
      taken += message.length + OVERHEAD_BYTES;
    }
    if (any) {
      out.write(batch, 0, length);
      bytes.addAndGet(-taken);
    }
    return any;
  }
}
