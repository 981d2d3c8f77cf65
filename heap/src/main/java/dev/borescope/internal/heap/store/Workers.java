package dev.borescope.internal.heap.store;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Runs work on several cores, and passes on a failure as it was thrown. */
public final class Workers {
  /** More would wait for memory and for the file system's lock. */
  public static final int COUNT = Math.min(8, Runtime.getRuntime().availableProcessors());

  private Workers() {}

  public static void run(Runnable... tasks) {
    run(tasks.length, task -> tasks[task].run());
  }

  /** Shares many tasks among the cores, giving each its number. */
  public static void share(int count, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    run(
        Math.min(COUNT, count),
        worker -> {
          try {
            for (int number; (number = next.getAndIncrement()) < count; ) {
              task.accept(number);
            }
          } finally {
            next.set(count);
          }
        });
  }

  /** Gives each task its number, and returns when all have ended. */
  public static void run(int count, IntConsumer task) {
    Throwable[] failures = new Throwable[count];
    Thread[] threads = new Thread[count];
    for (int each = 0; each < count; each++) {
      int number = each;
      threads[number] = new Thread(() -> task.accept(number), "heap worker " + number);
      threads[number].setUncaughtExceptionHandler((thread, thrown) -> failures[number] = thrown);
      threads[number].start();
    }
    for (Thread thread : threads) {
      join(thread);
    }
    for (Throwable failure : failures) {
      if (failure instanceof Error error) {
        throw error;
      }
      if (failure != null) {
        throw (RuntimeException) failure;
      }
    }
  }

  /** The caller may not go on while a task still writes its files. */
  private static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
