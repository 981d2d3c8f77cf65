package dev.borescope.tests.workloads;

/** Collects on request, and prints the time before and after each collection. */
public final class KnownPauses {
  public static final int KEPT_BYTES = 20 << 20;
  public static final int BURST = 5;

  private static byte[] kept = new byte[0];

  private KnownPauses() {}

  public static void main(String[] arguments) throws InterruptedException {
    kept = new byte[KEPT_BYTES];
    Thread.sleep(600);
    for (int round = 0; round < BURST; round++) {
      long before = System.currentTimeMillis();
      System.gc();
      System.out.println(before);
      System.out.println(System.currentTimeMillis());
    }
    kept[0]++;
  }
}
