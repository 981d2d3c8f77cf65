package dev.borescope.tests.workloads;

/** Collects ten times a second, and prints a line each time. */
public final class Logging {
  private Logging() {}

  public static void main(String[] arguments) throws InterruptedException {
    while (true) {
      System.gc();
      System.out.println("ready");
      Thread.sleep(100);
    }
  }
}
