package dev.borescope.tests.workloads;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/**
 * With its heap full, makes calls that allocate nothing and then sleeps. Prints how many
 * collections each of the two saw. Then it frees the heap, and makes the same calls again.
 */
public final class Starved {
  public static final int DEPTH = 200;

  private static final GarbageCollectorMXBean[] COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);

  private Starved() {}

  public static void main(String[] args) throws InterruptedException {
    // Whatever runs for the first time is linked, which allocates.
    Burn.sink = descend(0) + collections();
    Thread.sleep(1);
    Object[] ballast = Hostile.fillHeap();
    long full = collections();
    Burn.sink = descend(DEPTH);
    long called = collections();
    Thread.sleep(5_000);
    long slept = collections();
    ballast[0] = null;
    System.gc();
    Burn.sink = descendAgain(DEPTH);
    System.out.println((called - full) + " " + (slept - called));
  }

  static int descend(int depth) {
    return depth <= 1 ? 0 : descend(depth - 1) + 1;
  }

  static int descendAgain(int depth) {
    return depth <= 1 ? 0 : descendAgain(depth - 1) + 1;
  }

  private static long collections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : COLLECTORS) {
      count += collector.getCollectionCount();
    }
    return count;
  }
}
