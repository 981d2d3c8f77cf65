package dev.borescope.tests.time;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** Takes timed methods to the limits. The argument names the limit. */
public final class Extremes {
  public static final int OVERFLOWS = 50;
  public static final int DEPTH = 3000;
  public static final int LEVELS = 16;
  public static final int JDK_CALLS = 100_000;

  private Extremes() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    switch (arguments[0]) {
      case "stack" -> overflowStack();
      case "heap" -> fillHeap();
      case "depth" -> System.out.println(timedDescend(DEPTH));
      case "contexts" -> System.out.println(timedLeft(LEVELS));
      case "jdk" -> callJdk();
      case "loader" -> callInSealedLoader();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    timedLast();
  }

  private static void overflowStack() {
    int caught = 0;
    for (int round = 0; round < OVERFLOWS; round++) {
      try {
        timedDescend(-1);
      } catch (StackOverflowError e) {
        caught++;
      }
    }
    System.out.println(caught);
  }

  private static void fillHeap() {
    List<long[]> kept = new ArrayList<>();
    try {
      while (true) {
        kept.add(timedAllocate());
      }
    } catch (OutOfMemoryError e) {
      int count = kept.size();
      kept.clear();
      System.out.println(count);
    }
  }

  private static void callJdk() {
    int tokens = 0;
    for (int call = 0; call < JDK_CALLS; call++) {
      tokens += new StringTokenizer("a b").countTokens();
    }
    System.out.println(tokens);
  }

  private static void callInSealedLoader() throws ReflectiveOperationException {
    URL[] path = {Extremes.class.getProtectionDomain().getCodeSource().getLocation()};
    ClassLoader sealed =
        new URLClassLoader(path, null) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith("java.") ? super.loadClass(name, resolve) : findClass(name);
          }
        };
    Class<?> type = sealed.loadClass(Extremes.class.getName() + "$Sealed");
    System.out.println(type.getMethod("timedAnswer").invoke(null));
  }

  static int timedDescend(int levels) {
    return levels == 1 ? 1 : 1 + timedDescend(levels - 1);
  }

  static long[] timedAllocate() {
    return new long[1000];
  }

  // Each call of these two has a context of its own.
  static int timedLeft(int levels) {
    return levels == 1 ? 1 : 1 + timedLeft(levels - 1) + timedRight(levels - 1);
  }

  static int timedRight(int levels) {
    return levels == 1 ? 1 : 1 + timedLeft(levels - 1) + timedRight(levels - 1);
  }

  static void timedLast() {}

  /** Loaded by a loader that finds only {@code java.*} through its parent. */
  public static final class Sealed {
    private Sealed() {}

    public static int timedAnswer() {
      return 42;
    }
  }
}
