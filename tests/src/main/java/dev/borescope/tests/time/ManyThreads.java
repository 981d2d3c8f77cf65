package dev.borescope.tests.time;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Has many threads inside a timed method at once. Usage: virtual|platform THREADS CALLS */
public final class ManyThreads {
  private ManyThreads() {}

  public static void main(String[] arguments) throws Exception {
    int threads = Integer.parseInt(arguments[1]);
    int calls = Integer.parseInt(arguments[2]);
    CountDownLatch inside = new CountDownLatch(threads);
    ExecutorService executor = executor(arguments[0].equals("virtual"));
    for (int thread = 0; thread < threads; thread++) {
      executor.execute(() -> task(inside, calls));
    }
    executor.shutdown();
    System.out.println(executor.awaitTermination(1, TimeUnit.MINUTES));
  }

  /** An executor that starts a thread for each task that finds none idle. */
  public static ExecutorService executor(boolean virtual) throws ReflectiveOperationException {
    return virtual
        ? (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
        : Executors.newCachedThreadPool();
  }

  static void task(CountDownLatch inside, int calls) {
    inside.countDown();
    try {
      inside.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    for (int call = 0; call < calls; call++) {
      step(call);
    }
  }

  static void step(int call) {
    if (call % 1000 == 1) {
      LockSupport.parkNanos(100_000);
    }
  }
}
