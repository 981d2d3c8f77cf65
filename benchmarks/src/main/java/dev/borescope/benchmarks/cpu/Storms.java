package dev.borescope.benchmarks.cpu;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/**
 * Does nothing but allocate and free native memory, or throw and catch. For each line on standard
 * input it works for half a second, and prints how often it did so.
 *
 * <p>Usage: Storms malloc|exceptions
 */
public final class Storms {
  private static final int BATCH = 1000;
  private static final int DEPTH = 20;
  private static final MethodHandle MALLOC = unsafe("allocateMemory");
  private static final MethodHandle FREE = unsafe("freeMemory");

  private Storms() {}

  public static void main(String[] arguments) throws Throwable {
    boolean throwing = arguments[0].equals("exceptions");
    while (System.in.read() >= 0) {
      long done = 0;
      for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end; ) {
        for (int count = 0; count < BATCH; count++) {
          done += throwing ? parse(DEPTH) : allocate();
        }
      }
      System.out.println(done);
    }
  }

  private static MethodHandle unsafe(String method) {
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .unreflect(type.getMethod(method, long.class))
          .bindTo(instance.get(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int allocate() throws Throwable {
    FREE.invokeExact((long) MALLOC.invokeExact(256L));
    return 1;
  }

  private static int parse(int depth) {
    try {
      return depth > 0 ? parse(depth - 1) : Integer.parseInt("none");
    } catch (NumberFormatException expected) {
      return 1;
    }
  }
}
