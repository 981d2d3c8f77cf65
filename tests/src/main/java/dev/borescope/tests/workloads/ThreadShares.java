package dev.borescope.tests.workloads;

import java.util.ArrayList;
import java.util.List;

/**
 * Runs threads "worker 1" to "worker 8", each using its number times the given CPU, beside one that
 * sleeps.
 *
 * <p>Usage: ThreadShares MILLISECONDS
 */
public final class ThreadShares {
  public static final int WORKERS = 8;

  private ThreadShares() {}

  public static void main(String[] args) throws InterruptedException {
    Thread sleeper = new Thread(ThreadShares::sleep, "sleeper");
    sleeper.setDaemon(true);
    sleeper.start();
    List<Thread> workers = new ArrayList<>();
    for (int number = 1; number <= WORKERS; number++) {
      long millis = number * Long.parseLong(args[0]);
      workers.add(new Thread(() -> Burn.cpu(millis), "worker " + number));
    }
    workers.forEach(Thread::start);
    for (Thread worker : workers) {
      worker.join();
    }
  }

  private static void sleep() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
