package dev.borescope.benchmarks.heap;

import java.io.File;

/**
 * Has VisualVM's library, which is on the class path only at run time, find the largest retainers.
 */
public final class VisualVm {
  private static final String PACKAGE = "org.graalvm.visualvm.lib.jfluid.heap.";

  private VisualVm() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Object heap =
        Class.forName(PACKAGE + "HeapFactory")
            .getMethod("createHeap", File.class)
            .invoke(null, new File(arguments[0]));
    System.out.println(
        Class.forName(PACKAGE + "Heap")
            .getMethod("getBiggestObjectsByRetainedSize", int.class)
            .invoke(heap, 5));
  }
}
