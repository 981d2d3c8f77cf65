package dev.borescope.tests.logs;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a collector work, or crashes, and prints how many pauses the JVM itself has counted. The
 * source keeps to Java 8.
 *
 * <p>Usage: steady | leak | crash
 */
public final class Garbage {
  static volatile Object sink = "";
  private static final List<byte[]> KEPT = new ArrayList<>();

  private Garbage() {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("crash")) {
      Thread thread = new Thread(Garbage::poke, "the \"poker\"");
      thread.start();
      thread.join();
    } else if (args[0].equals("leak")) {
      leak();
    }
    while (pauses() < 12) {
      churn();
    }
    System.gc();
    System.out.println(pauses());
  }

  private static void leak() {
    try {
      while (true) {
        KEPT.add(new byte[100_000]);
        churn();
      }
    } catch (OutOfMemoryError full) {
      KEPT.clear();
      Runtime.getRuntime().halt(0);
    }
  }

  private static void churn() {
    for (int count = 0; count < 500; count++) {
      sink = new byte[1000];
    }
  }

  private static long pauses() {
    long count = 0;
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      count += bean.getName().endsWith("Cycles") ? 0 : bean.getCollectionCount();
    }
    return count;
  }

  private static void poke() {
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field unsafe = type.getDeclaredField("theUnsafe");
      unsafe.setAccessible(true);
      type.getMethod("putLong", long.class, long.class).invoke(unsafe.get(null), 16L, 1L);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
