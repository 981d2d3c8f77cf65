package dev.borescope.benchmarks.attach;

import dev.borescope.tests.threads.Tangles;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;

/**
 * At the end of its input, runs a million virtual threads that yield once and do nothing else,
 * several times over. Prints the median time for a million, in nanoseconds.
 */
public final class ShortVirtualThreads {
  private static final int THREADS = 1_000_000;
  private static final int BATCH = 10_000;
  private static final int ROUNDS = 3;

  private ShortVirtualThreads() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, ReflectiveOperationException {
    ThreadFactory factory = Tangles.virtualFactory();
    run(factory, BATCH);
    System.out.println("ready");
    System.in.readAllBytes();
    run(factory, THREADS / 2);
    long[] nanos = new long[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      run(factory, THREADS);
      nanos[round] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    System.out.println(nanos[ROUNDS / 2]);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding unmounts the thread, as any wait would.
  private static void run(ThreadFactory factory, int threads) throws InterruptedException {
    for (int started = 0; started < threads; started += BATCH) {
      CountDownLatch done = new CountDownLatch(BATCH);
      Runnable task =
          () -> {
            Thread.yield();
            done.countDown();
          };
      for (int index = 0; index < BATCH; index++) {
        factory.newThread(task).start();
      }
      done.await();
    }
  }
}
