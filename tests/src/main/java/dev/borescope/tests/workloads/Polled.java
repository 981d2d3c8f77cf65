package dev.borescope.tests.workloads;

/**
 * Works at one depth while another thread stops it all the time, so that it is often sampled in the
 * stub of a safepoint. Work at other depths leaves older return addresses among its frames.
 *
 * <p>Usage: Polled MILLISECONDS
 */
public final class Polled {
  public static final int DEPTH = 12;

  private Polled() {}

  public static void main(String[] args) {
    Thread main = Thread.currentThread();
    Thread stopper =
        new Thread(
            () -> {
              while (true) {
                Burn.sink = main.getStackTrace().length;
              }
            });
    stopper.setDaemon(true);
    stopper.start();
    Burn.repeating(
        Long.parseLong(args[0]),
        () -> {
          litter();
          work();
        });
  }

  private static void litter() {
    for (int depth = DEPTH; depth > 0; depth--) {
      Burn.sink = descend(depth, 0);
    }
  }

  private static void work() {
    Burn.sink = descend(DEPTH, 200_000);
  }

  private static long descend(int depth, long rounds) {
    return depth == 1 ? bottom(rounds) : descend(depth - 1, rounds) + 1;
  }

  private static long bottom(long rounds) {
    long x = System.nanoTime();
    for (long round = 0; round < rounds; round++) {
      x = x * x + (x >>> 7);
    }
    return x;
  }
}
