package dev.borescope.tests.workloads;

/**
 * Keeps 96% of its heap alive, calls {@link #once}, and then makes garbage until it is killed. It
 * never runs out, but no collection brings it relief.
 */
public final class Crowded {
  private static final int LINK_SIZE = 1_000;

  private static volatile Object[] chain = {};
  private static volatile byte[] garbage = {};

  private Crowded() {}

  public static void main(String[] args) throws InterruptedException {
    Runtime heap = Runtime.getRuntime();
    System.out.println("filling");
    while (heap.totalMemory() - heap.freeMemory() < heap.maxMemory() * 0.96) {
      for (int count = 0; count < 20; count++) {
        Object[] link = new Object[LINK_SIZE];
        link[0] = chain;
        chain = link;
      }
      if (heap.totalMemory() - heap.freeMemory() > heap.maxMemory() * 0.95) {
        System.gc();
      }
    }
    // By now the agent has seen how full the heap is.
    Thread.sleep(500);
    once();
    System.out.println("crowded");
    while (true) {
      garbage = new byte[20_000];
      Thread.sleep(1);
    }
  }

  static void once() {
    Burn.sink = garbage.length;
  }
}
