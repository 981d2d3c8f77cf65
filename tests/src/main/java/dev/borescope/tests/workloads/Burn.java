package dev.borescope.tests.workloads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Uses a known amount of the calling thread's CPU, however busy the machine is.
 *
 * <p>Usage: Burn MILLISECONDS
 */
public final class Burn {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  static volatile long sink;

  private Burn() {}

  public static void main(String[] args) {
    System.out.println("started");
    cpu(Long.parseLong(args[0]));
    System.out.println("finished");
  }

  static void cpu(long millis) {
    for (long end = cpuNanos() + millis * 1_000_000; cpuNanos() < end; ) {
      sink = spin(sink | 1, 50_000);
    }
  }

  /** Runs a task again and again until it has used this much. */
  static void repeating(long millis, Runnable task) {
    for (long end = cpuNanos() + millis * 1_000_000; cpuNanos() < end; ) {
      task.run();
    }
  }

  static long cpuNanos() {
    return THREADS.getCurrentThreadCpuTime();
  }

  static long spin(long seed, int rounds) {
    long x = seed;
    for (int round = 0; round < rounds; round++) {
      x = x * x + (x >>> 7);
    }
    return x;
  }
}
