package dev.borescope.tests.locks;

import dev.borescope.tests.time.ManyThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * Has threads contend for each kind of lock in turn. For each it prints the lock's class and the
 * nanoseconds that the threads, by their own clocks, spent getting it.
 *
 * <p>Usage: virtual|platform THREADS HOLD_MICROS MILLIS_PER_LOCK
 */
public final class Contention {
  private final LongAdder waited = new LongAdder();
  private final Till till = new Till();
  private final boolean virtual;
  private final int threads;
  private final long holdNanos;
  private final long runNanos;

  /** The monitor. */
  public static final class Till {}

  private Contention(String[] arguments) {
    virtual = arguments[0].equals("virtual");
    threads = Integer.parseInt(arguments[1]);
    holdNanos = Long.parseLong(arguments[2]) * 1000;
    runNanos = Long.parseLong(arguments[3]) * 1_000_000;
  }

  public static void main(String[] arguments) throws Exception {
    Contention it = new Contention(arguments);
    Lock reentrant = new ReentrantLock(true);
    ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock(true);
    StampedLock stamped = new StampedLock();
    it.contend(Till.class, it::enterMonitor, it::enterMonitor);
    it.contend(ReentrantLock.class, () -> it.take(reentrant), () -> it.take(reentrant));
    it.contend(
        ReentrantReadWriteLock.class,
        () -> it.take(readWrite.writeLock()),
        () -> it.take(readWrite.readLock()));
    it.contend(
        StampedLock.class,
        () -> it.take(stamped.asWriteLock()),
        () -> it.take(stamped.asReadLock()));
  }

  private void contend(Class<?> lockClass, Runnable even, Runnable odd) throws Exception {
    long end = System.nanoTime() + runNanos;
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int thread = 0; thread < threads; thread++) {
      Runnable step = thread % 2 == 0 ? even : odd;
      tasks.add(() -> repeat(step, end));
    }
    ExecutorService executor = ManyThreads.executor(virtual);
    for (Future<Boolean> task : executor.invokeAll(tasks)) {
      task.get();
    }
    executor.shutdown();
    System.out.println(lockClass.getName() + " " + waited.sumThenReset());
  }

  private static boolean repeat(Runnable step, long end) {
    while (System.nanoTime() < end) {
      step.run();
    }
    return true;
  }

  private void enterMonitor() {
    long start = System.nanoTime();
    synchronized (till) {
      waited.add(System.nanoTime() - start);
      hold();
    }
  }

  private void take(Lock lock) {
    long start = System.nanoTime();
    lock.lock();
    try {
      waited.add(System.nanoTime() - start);
      hold();
    } finally {
      lock.unlock();
    }
  }

  private void hold() {
    if (holdNanos >= 1_000_000) {
      LockSupport.parkNanos(holdNanos);
      return;
    }
    for (long end = System.nanoTime() + holdNanos; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
  }
}
