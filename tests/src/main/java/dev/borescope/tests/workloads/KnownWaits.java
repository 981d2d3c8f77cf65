package dev.borescope.tests.workloads;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes the main thread through six states, many times, and prints the milliseconds in each. Beside
 * it a number of threads stay parked.
 *
 * <p>Usage: KnownWaits IDLE_THREADS
 */
public final class KnownWaits {
  private static final int ROUNDS = 8;
  private static final int MILLIS = 50;
  private static final Object MONITOR = new Object();

  private interface Phase {
    void run() throws InterruptedException, IOException;
  }

  private KnownWaits() {}

  public static void main(String[] args) throws InterruptedException, IOException {
    for (int count = Integer.parseInt(args[0]); count > 0; count--) {
      Thread thread = new Thread(KnownWaits::idle, "idle");
      thread.setDaemon(true);
      thread.start();
    }
    try (Selector selector = Selector.open()) {
      Phase[] phases = {
        KnownWaits::spinning,
        KnownWaits::sleepingHere,
        KnownWaits::sleepingThere,
        KnownWaits::waiting,
        KnownWaits::blocking,
        () -> selecting(selector)
      };
      long[] nanos = new long[phases.length];
      for (int step = 0; step < ROUNDS * phases.length; step++) {
        long start = System.nanoTime();
        phases[step % phases.length].run();
        nanos[step % phases.length] += System.nanoTime() - start;
      }
      for (long each : nanos) {
        System.out.println(each / 1_000_000);
      }
    }
  }

  static void spinning() {
    for (long end = System.nanoTime() + MILLIS * 1_000_000L; System.nanoTime() < end; ) {
      Burn.sink = Burn.spin(Burn.sink | 1, 10_000);
    }
  }

  /** This and the next differ in nothing but their names, not even in their frames' addresses. */
  static void sleepingHere() throws InterruptedException {
    Thread.sleep(MILLIS);
  }

  static void sleepingThere() throws InterruptedException {
    Thread.sleep(2 * MILLIS);
  }

  @SuppressWarnings("WaitNotInLoop") // Nothing notifies.
  static void waiting() throws InterruptedException {
    synchronized (MONITOR) {
      MONITOR.wait(MILLIS);
    }
  }

  static void blocking() {
    Thread holder = new Thread(KnownWaits::hold, "holder");
    holder.start();
    while (holder.isAlive() && holder.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    synchronized (MONITOR) {
      Burn.sink = 0;
    }
  }

  static void selecting(Selector selector) throws IOException {
    selector.select(MILLIS);
  }

  private static void hold() {
    synchronized (MONITOR) {
      LockSupport.parkNanos(MILLIS * 1_000_000L);
    }
  }

  static void idle() {
    while (true) {
      LockSupport.park();
    }
  }
}
