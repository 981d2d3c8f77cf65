package dev.borescope.tests.workloads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Works on virtual threads, first without yielding and then after yielding 50 frames deep. */
public final class VirtualThreads {
  private VirtualThreads() {}

  public static void main(String[] args) throws ReflectiveOperationException, InterruptedException {
    ExecutorService executor = newExecutor();
    executor.execute(VirtualThreads::straight);
    executor.execute(() -> resumed(50));
    executor.shutdown();
    System.out.println(executor.awaitTermination(1, TimeUnit.MINUTES));
  }

  /** Needs JDK 21 or later. */
  static ExecutorService newExecutor() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  static void straight() {
    Burn.sink = Burn.spin(1, 200_000_000);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding moves a virtual thread's frames to the heap.
  static int resumed(int depth) {
    if (depth > 1) {
      return resumed(depth - 1) + 1;
    }
    Thread.yield();
    Burn.sink = Burn.spin(1, 200_000_000);
    return 0;
  }
}
