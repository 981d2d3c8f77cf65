package dev.borescope.tests.trace;

import java.util.concurrent.locks.ReentrantLock;

/** Calls {@link #stuck} while one thread waits for each kind of lock, and one to be notified. */
public final class Jammed {
  private static final Object MONITOR = new Object();
  private static final ReentrantLock LOCK = new ReentrantLock();

  private Jammed() {}

  public static void main(String[] arguments) throws InterruptedException {
    start("waiting", Jammed::awaitNotice, Thread.State.WAITING);
    LOCK.lock();
    try {
      synchronized (MONITOR) {
        start("blocked", Jammed::enter, Thread.State.BLOCKED);
        start("parked", LOCK::lock, Thread.State.WAITING);
        stuck();
      }
    } finally {
      LOCK.unlock();
    }
  }

  static void stuck() {}

  private static void enter() {
    synchronized (MONITOR) {
      Thread.onSpinWait();
    }
  }

  private static void awaitNotice() {
    synchronized (MONITOR) {
      try {
        while (true) {
          MONITOR.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void start(String name, Runnable task, Thread.State state)
      throws InterruptedException {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    while (thread.getState() != state) {
      Thread.sleep(10);
    }
  }
}
