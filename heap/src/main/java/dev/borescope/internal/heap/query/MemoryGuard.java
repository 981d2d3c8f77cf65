package dev.borescope.internal.heap.query;

import dev.borescope.internal.model.BadInputException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Cancels a query that keeps too much. The Java heap may be most of the machine's memory, and a
 * collector would struggle for minutes before it gave up.
 */
final class MemoryGuard implements AutoCloseable {
  private static final long PERIOD_NANOS = 20_000_000;
  private static final long MEGABYTE = 1_000_000;

  private final Runtime runtime = Runtime.getRuntime();
  private final long limit;
  private final Runnable cancel;
  private volatile boolean isClosed;

  MemoryGuard(long bytes, Runnable cancel) {
    this.cancel = cancel;
    limit = Math.min(bytes, runtime.maxMemory() / 3 * 2);
    Thread thread = new Thread(this::watch, "borescope query memory");
    thread.setDaemon(true);
    thread.start();
  }

  /** For work that bounds its own memory, and keeps none. */
  synchronized <T> T exempt(Supplier<T> work) {
    return work.get();
  }

  BadInputException failure() {
    return new BadInputException(
        "the query needs more than "
            + limit / MEGABYTE
            + " MB; narrow it with WHERE before it sorts or groups, or raise --memory");
  }

  @Override
  public void close() {
    isClosed = true;
  }

  private void watch() {
    while (!isClosed) {
      LockSupport.parkNanos(PERIOD_NANOS);
      if (!isClosed && isExceeded()) {
        cancel.run();
        return;
      }
    }
  }

  /** Garbage may add a quarter, so that collections are not back to back. */
  private synchronized boolean isExceeded() {
    if (used() <= limit + limit / 4) {
      return false;
    }
    System.gc();
    return used() > limit;
  }

  private long used() {
    return runtime.totalMemory() - runtime.freeMemory();
  }
}
