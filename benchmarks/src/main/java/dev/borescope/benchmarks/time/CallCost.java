package dev.borescope.benchmarks.time;

/** Calls one small method many times, and prints the best round's nanoseconds per call. */
public final class CallCost {
  public static final int CALLS = 1_000_000;
  static final int ROUNDS = 15;

  static volatile long sink;

  private CallCost() {}

  public static void main(String[] arguments) {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      sink = round();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println((double) best / CALLS);
  }

  public static long work(long seed, int step) {
    return seed * 6364136223846793005L + step;
  }

  public static long round() {
    long seed = 1;
    for (int step = 0; step < CALLS; step++) {
      seed = work(seed, step);
    }
    return seed;
  }
}
