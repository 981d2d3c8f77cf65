package dev.borescope.tests.locks;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Leaves one thread blocked on a monitor and one on a lock for good, beside threads that only wait
 * for work. It prints "stuck", stays so for some milliseconds, and prints the nanoseconds that
 * passed.
 */
public final class Stuck {
  /** The monitor is an array, which the JVM names otherwise than Java does. */
  private static final int[] VAULT = {};

  private static final ReentrantLock LOCK = new ReentrantLock();

  private Stuck() {}

  private interface Task {
    void run() throws InterruptedException;
  }

  public static void main(String[] arguments) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    for (int task = 0; task < 4; task++) {
      pool.execute(() -> {});
    }
    start("latch", Thread.State.WAITING, () -> new CountDownLatch(1).await());
    start("semaphore", Thread.State.WAITING, () -> new Semaphore(0).acquire());
    start("waiter", Thread.State.WAITING, Stuck::waitOnObject);
    start("hoarder", Thread.State.WAITING, Stuck::hoard);
    start("on monitor", Thread.State.BLOCKED, Stuck::needMonitor);
    start("on lock", Thread.State.WAITING, Stuck::needLock);
    long start = System.nanoTime();
    System.out.println("stuck");
    Thread.sleep(Long.parseLong(arguments[0]));
    System.out.println(System.nanoTime() - start);
    System.exit(0);
  }

  private static void start(String name, Thread.State settled, Task task)
      throws InterruptedException {
    Runnable body =
        () -> {
          try {
            task.run();
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        };
    Thread thread = new Thread(body, name);
    thread.start();
    while (thread.getState() != settled) {
      Thread.sleep(1);
    }
  }

  private static void waitOnObject() throws InterruptedException {
    Object own = new Object();
    synchronized (own) {
      while (true) {
        own.wait();
      }
    }
  }

  private static void hoard() {
    synchronized (VAULT) {
      LOCK.lock();
      while (true) {
        LockSupport.park();
      }
    }
  }

  private static void needMonitor() {
    synchronized (VAULT) {
      System.out.println("got the monitor");
    }
  }

  private static void needLock() {
    LOCK.lock();
    System.out.println("got the lock");
  }
}
