package dev.borescope.jvmti;

import java.time.Duration;

/**
 * A reentrant lock outside the Java heap, whose use causes no monitor event. It is held for the
 * length of an action, so no thread can end while holding it. Each method works in any phase, on
 * any platform thread, and needs no capability.
 */
public interface RawMonitor extends AutoCloseable {
  @FunctionalInterface
  interface Action<X extends Exception> {
    void run() throws X;
  }

  /**
   * Runs an action while holding the monitor.
   *
   * @throws JvmtiException {@code UNSUPPORTED_OPERATION} on a virtual thread
   */
  <X extends Exception> void hold(Action<X> action) throws X;

  /**
   * As {@link Object#wait(long)}: zero waits without limit, and it may return early.
   *
   * @throws JvmtiException {@code NOT_MONITOR_OWNER}
   */
  void await(Duration timeout) throws InterruptedException;

  /**
   * As {@link Object#notify}.
   *
   * @throws JvmtiException {@code NOT_MONITOR_OWNER}
   */
  void signal();

  /**
   * As {@link Object#notifyAll}.
   *
   * @throws JvmtiException {@code NOT_MONITOR_OWNER}
   */
  void signalAll();

  /** Frees it, once the actions in progress end. Later ones fail with {@code INVALID_MONITOR}. */
  @Override
  void close();
}
