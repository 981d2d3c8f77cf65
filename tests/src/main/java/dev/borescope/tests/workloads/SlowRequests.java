package dev.borescope.tests.workloads;

import java.util.concurrent.CountDownLatch;

/** Serves many quick requests, and three that are slow for different reasons. */
public final class SlowRequests {
  private static final Object LEDGER = new SlowRequests();

  private SlowRequests() {}

  public static void main(String[] arguments) throws InterruptedException {
    Burn.cpu(1);
    for (int request = 0; request < 30; request++) {
      serve("quick");
    }
    serve("sleep");
    serve("compute");
    CountDownLatch held = new CountDownLatch(1);
    new Thread(() -> hold(held), "holder").start();
    held.await();
    serve("lock");
  }

  static void serve(String request) {
    switch (request) {
      case "sleep" -> nap(400);
      case "compute" -> Burn.cpu(200);
      case "lock" -> {
        synchronized (LEDGER) {
          Burn.sink = 1;
        }
      }
      default -> Burn.sink = 1;
    }
  }

  private static void hold(CountDownLatch held) {
    synchronized (LEDGER) {
      held.countDown();
      nap(600);
    }
  }

  private static void nap(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
