package dev.borescope.benchmarks.trace;

import com.sun.management.ThreadMXBean;
import dev.borescope.benchmarks.time.CallCost;
import dev.borescope.trace.Trace;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/**
 * Runs rounds of {@link CallCost}, or of an application's tracepoint, on threads that start each
 * round together. Prints the best round's nanoseconds a call on its slowest thread, and the bytes a
 * call that the last round allocated.
 *
 * <p>Usage: Rounds THREADS [application|clock|virtual|mixed]
 */
public final class Rounds {
  static final int ROUNDS = 15;

  /** A round with other work has this many times fewer calls. */
  private static final int MIXED_DIVISOR = 4;

  private static final int HANDLE =
      Trace.registerApplication("Bench", new String[] {Trace.EVENT + "step %d"});

  static volatile long sink;

  private Rounds() {}

  public static void main(String[] arguments) throws Exception {
    int threads = Integer.parseInt(arguments[0]);
    CyclicBarrier together = new CyclicBarrier(threads);
    String work = arguments.length > 1 ? arguments[1] : "";
    ExecutorService pool =
        work.equals("virtual")
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newFixedThreadPool(threads);
    long best = Long.MAX_VALUE;
    long allocated = 0;
    for (int round = 0; round < ROUNDS; round++) {
      long slowest = 0;
      allocated = 0;
      for (Future<long[]> result :
          pool.invokeAll(
              Collections.<Callable<long[]>>nCopies(threads, () -> measure(together, work)))) {
        slowest = Math.max(slowest, result.get()[0]);
        allocated += result.get()[1];
      }
      best = Math.min(best, slowest);
    }
    pool.shutdown();
    System.out.println((double) best / CallCost.CALLS + " " + (double) allocated / CallCost.CALLS);
  }

  private static long[] measure(CyclicBarrier together, String work) throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    together.await();
    long bytes = allocatedBy(threads, work);
    long start = System.nanoTime();
    sink =
        switch (work) {
          case "clock" -> clockRound();
          case "application" -> applicationRound();
          case "mixed" -> mixedRound();
          default -> CallCost.round();
        };
    long nanos = (System.nanoTime() - start) * (work.equals("mixed") ? MIXED_DIVISOR : 1);
    bytes = allocatedBy(threads, work) - bytes;
    return new long[] {nanos, bytes};
  }

  /** A virtual thread's bytes are counted as its carrier's. */
  private static long allocatedBy(ThreadMXBean threads, String work) {
    return work.equals("virtual")
        ? LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum()
        : threads.getCurrentThreadAllocatedBytes();
  }

  /** The floor for any precise trace, which also shows what the machine makes of two threads. */
  private static long clockRound() {
    long sum = 0;
    for (int step = 0; step < CallCost.CALLS; step++) {
      sum -= System.nanoTime();
      sum += System.nanoTime();
    }
    return sum;
  }

  /** Each call is followed by a few hundred nanoseconds of arithmetic. */
  private static long mixedRound() {
    long seed = 1;
    for (int step = 0; step < CallCost.CALLS / MIXED_DIVISOR; step++) {
      seed = CallCost.work(seed, step);
      for (int turn = 0; turn < 200; turn++) {
        seed = (seed ^ seed >>> 29) * 6364136223846793005L;
      }
    }
    return seed;
  }

  /** The arithmetic is that of {@link CallCost}. */
  private static long applicationRound() {
    long seed = 1;
    for (int step = 0; step < CallCost.CALLS; step++) {
      Trace.trace(HANDLE, 0, step);
      seed = seed * 6364136223846793005L + step;
    }
    return seed;
  }
}
