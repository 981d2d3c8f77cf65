package dev.borescope.tests.cli;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Spends the given number of milliseconds of CPU time in {@link #spin}. */
final class Spin {
  private static volatile long sink;

  private Spin() {}

  public static void main(String[] arguments) {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long end = clock.getCurrentThreadCpuTime() + Long.parseLong(arguments[0]) * 1_000_000;
    while (clock.getCurrentThreadCpuTime() < end) {
      sink = spin(sink);
    }
  }

  private static long spin(long seed) {
    long value = seed;
    for (int round = 0; round < 1_000_000; round++) {
      value = (value ^ (value >>> 7)) * 31 + round;
    }
    return value;
  }
}
