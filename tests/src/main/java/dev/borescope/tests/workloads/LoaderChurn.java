package dev.borescope.tests.workloads;

import dev.borescope.tests.harness.ResidentMemory;
import java.io.IOException;
import javax.management.JMException;

/**
 * Loads, heats and drops classes as fast as it can, and prints its memory ten times. What an agent
 * keeps for each class shows here in minutes, where the soak would take hours.
 *
 * <p>Usage: LoaderChurn CLASSES, with {@link ResidentMemory#OPTION}
 */
public final class LoaderChurn {
  private static final int CLASSES_PER_COLLECTION = 400;

  private LoaderChurn() {}

  public static void main(String[] args) throws IOException, JMException {
    int classes = Integer.parseInt(args[0]);
    for (int loaded = 1; loaded <= classes; loaded++) {
      Burn.repeating(1, Unloading.load(loaded));
      boolean reports = loaded % Math.max(1, classes / 10) == 0;
      if (reports || loaded % CLASSES_PER_COLLECTION == 0) {
        System.gc();
      }
      if (reports) {
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.printf(
            "%d classes: heap %d kB, resident %d kB%n",
            loaded, heap / 1024, ResidentMemory.kilobytes());
      }
    }
  }
}
