package dev.borescope.tests.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives every recorder the same work all the time. Each round computes for 10 ms of CPU while it
 * holds a monitor that "waiter" wants, allocates 8 MB and keeps some. One thread is parked from
 * start to end, and one is blocked. It prints the number of rounds.
 *
 * <p>Usage: Steady MILLISECONDS
 */
public final class Steady {
  public static final int CPU_MILLIS = 10;
  public static final int BYTES = 8 << 20;

  private static final int ARRAY_BYTES = 16 << 10;
  private static final Till TILL = new Till();
  private static final Gate GATE = new Gate();
  private static final List<long[]> KEPT = new ArrayList<>();

  static volatile Object sink = "";

  static final class Till {}

  static final class Gate {}

  private Steady() {}

  public static void main(String[] args) throws InterruptedException {
    long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000;
    int rounds = 0;
    synchronized (GATE) {
      start("parked", KnownWaits::idle);
      start("stuck", Steady::stuck);
      start("waiter", Steady::queue);
      for (; System.nanoTime() < end; rounds++) {
        round();
      }
      System.gc();
      System.out.println(rounds);
    }
  }

  static void round() throws InterruptedException {
    compute();
    allocate();
    keep();
    Thread.sleep(10);
  }

  static void compute() {
    synchronized (TILL) {
      Burn.cpu(CPU_MILLIS);
    }
  }

  static void allocate() {
    for (int left = BYTES; left > 0; left -= ARRAY_BYTES) {
      sink = new byte[ARRAY_BYTES];
    }
  }

  static void keep() {
    KEPT.add(new long[32 << 10]);
  }

  static void queue() {
    while (true) {
      synchronized (TILL) {
        sink = "";
      }
      LockSupport.parkNanos(2_000_000);
    }
  }

  static void stuck() {
    synchronized (GATE) {
      sink = "";
    }
  }

  private static void start(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
  }
}
