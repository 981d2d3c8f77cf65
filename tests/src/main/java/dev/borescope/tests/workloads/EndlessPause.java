package dev.borescope.tests.workloads;

/**
 * Freezes its JVM: one thread spins in a loop with no safepoint poll while another asks for a
 * collection. Run it with {@code -XX:+UseSerialGC -Xbatch}, under which counted loops have no poll.
 */
public final class EndlessPause {
  private EndlessPause() {}

  public static void main(String[] args) throws InterruptedException {
    for (int round = 0; round < 30_000; round++) {
      Burn.sink = unpolled(round, 100);
    }
    new Thread(() -> Burn.sink = unpolled(Burn.sink, Integer.MAX_VALUE - 1), "hog").start();
    Thread.sleep(300);
    System.out.println("pausing");
    System.gc();
    System.out.println("resumed");
  }

  static long unpolled(long seed, int rounds) {
    long x = seed;
    for (int round = 0; round < rounds; round++) {
      x = x * x / 1_000_003 + round;
    }
    return x;
  }
}
