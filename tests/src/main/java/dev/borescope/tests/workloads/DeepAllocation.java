package dev.borescope.tests.workloads;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/**
 * Makes garbage on many threads, 2,000 frames deep, faster than such stacks can be written. It
 * keeps nothing, and prints the most bytes that outlived a collection. It needs the serial
 * collector.
 */
public final class DeepAllocation {
  private DeepAllocation() {}

  public static void main(String[] args) throws InterruptedException {
    MemoryPoolMXBean old =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Tenured Gen"))
            .findAny()
            .orElseThrow();
    long deadline = System.nanoTime() + 4_000_000_000L;
    for (int count = 0; count < 16; count++) {
      new Thread(() -> descend(2000, deadline)).start();
    }
    long most = 0;
    while (System.nanoTime() - deadline < 0) {
      Thread.sleep(500);
      System.gc();
      most = Math.max(most, old.getCollectionUsage().getUsed());
    }
    System.out.println(most);
  }

  private static void descend(int depth, long deadline) {
    if (depth > 1) {
      descend(depth - 1, deadline);
      return;
    }
    while (System.nanoTime() - deadline < 0) {
      KnownAllocation.sink = new byte[100_000];
    }
  }
}
