package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.RawMonitor;
import dev.borescope.jvmti.RawMonitor.Action;
import dev.borescope.jvmti.Subscription;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts its users, because HotSpot frees a raw monitor under threads that are waiting for it. It
 * has an environment of its own: were the agent's closed during an action, the monitor could not be
 * left.
 */
final class RawMonitorImpl implements RawMonitor, Subscription {
  private static final int CLOSED = Integer.MIN_VALUE;

  private static long sharedHandle;

  private final Environment owner;
  private final long env;
  private final long id;

  /** The calls in progress, with {@link #CLOSED} set once no more may begin. */
  private final AtomicInteger users = new AtomicInteger();

  private RawMonitorImpl(Environment owner, String name) {
    this.owner = owner;
    env = sharedHandle();
    id = Calls.CreateRawMonitor(env, requireNonNull(name));
  }

  static RawMonitor create(Environment owner, String name) {
    owner.requireOpen();
    RawMonitorImpl monitor = new RawMonitorImpl(owner, name);
    owner.own(monitor);
    return monitor;
  }

  private static synchronized long sharedHandle() {
    if (sharedHandle == 0) {
      sharedHandle = ((Environment) Environment.open("raw monitors")).handle();
    }
    return sharedHandle;
  }

  @Override
  public <X extends Exception> void hold(Action<X> action) throws X {
    begin();
    try {
      Calls.RawMonitorEnter(env, id);
      try {
        action.run();
      } finally {
        Calls.RawMonitorExit(env, id);
      }
    } finally {
      end();
    }
  }

  @Override
  public void await(Duration timeout) throws InterruptedException {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("the timeout is negative: " + timeout);
    }
    long millis = timeout.isZero() ? 0 : Math.max(1, timeout.toMillis());
    begin();
    try {
      Calls.RawMonitorWait(env, id, millis);
    } catch (JvmtiException e) {
      if (e.error() == JvmtiError.INTERRUPT) {
        throw new InterruptedException();
      }
      throw e;
    } finally {
      end();
    }
  }

  @Override
  public void signal() {
    begin();
    try {
      Calls.RawMonitorNotify(env, id);
    } finally {
      end();
    }
  }

  @Override
  public void signalAll() {
    begin();
    try {
      Calls.RawMonitorNotifyAll(env, id);
    } finally {
      end();
    }
  }

  private void begin() {
    if (ThreadsImpl.isVirtual(Thread.currentThread())) {
      throw new JvmtiException(
          JvmtiError.UNSUPPORTED_OPERATION,
          "a raw monitor would belong to a virtual thread's carrier");
    }
    if (users.getAndUpdate(count -> count < 0 ? count : count + 1) < 0) {
      throw new JvmtiException(JvmtiError.INVALID_MONITOR, "the raw monitor is closed");
    }
  }

  private void end() {
    if (users.decrementAndGet() == CLOSED) {
      destroy();
    }
  }

  @Override
  public void close() {
    if (owner.disown(this) && users.getAndAdd(CLOSED) == 0) {
      destroy();
    }
  }

  private void destroy() {
    try {
      Calls.DestroyRawMonitor(env, id);
    } catch (JvmtiException e) {
      Environment.throwUnlessShutdown(e);
    }
  }
}
