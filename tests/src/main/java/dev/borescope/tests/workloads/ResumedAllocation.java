package dev.borescope.tests.workloads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Allocates on a virtual thread whose older frames have moved to the heap. */
public final class ResumedAllocation {
  public static final int DEPTH = 200;

  private ResumedAllocation() {}

  public static void main(String[] args) throws ReflectiveOperationException, InterruptedException {
    ExecutorService executor = VirtualThreads.newExecutor();
    executor.execute(() -> descend(DEPTH));
    executor.shutdown();
    System.out.println(executor.awaitTermination(1, TimeUnit.MINUTES));
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding moves a virtual thread's frames to the heap.
  private static void descend(int depth) {
    if (depth > 1) {
      descend(depth - 1);
      return;
    }
    Thread.yield();
    for (int count = 0; count < 50_000; count++) {
      KnownAllocation.sink = new byte[1000];
    }
  }
}
