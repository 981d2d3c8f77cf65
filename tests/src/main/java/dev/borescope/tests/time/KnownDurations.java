package dev.borescope.tests.time;

import java.util.Arrays;

/**
 * Calls {@code work} for known lengths of time, and prints the median, the 99th percentile, the
 * maximum and the sum by its own clock. It then exits from inside {@code unfinished}, or stays
 * there.
 */
public final class KnownDurations {
  public static final int CALLS = 200;
  public static final long UNFINISHED_MILLIS = 300;

  private KnownDurations() {}

  public static void main(String[] arguments) throws InterruptedException {
    long[] nanos = new long[CALLS];
    for (int call = 0; call < CALLS; call++) {
      nanos[call] = recurse(2, call % 20 == 19 ? 30 : 2);
    }
    Arrays.sort(nanos);
    System.out.println(nanos[CALLS / 2 - 1]);
    System.out.println(nanos[CALLS * 99 / 100 - 1]);
    System.out.println(nanos[CALLS - 1]);
    System.out.println(Arrays.stream(nanos).sum());
    unfinished(arguments.length > 0);
  }

  static long recurse(int levels, long millis) throws InterruptedException {
    return levels == 0 ? work(millis) : recurse(levels - 1, millis);
  }

  static long work(long millis) throws InterruptedException {
    long start = System.nanoTime();
    Thread.sleep(millis);
    return System.nanoTime() - start;
  }

  static void unfinished(boolean stays) throws InterruptedException {
    Thread.sleep(stays ? Long.MAX_VALUE : UNFINISHED_MILLIS);
    System.exit(0);
  }
}
