package dev.borescope.tests.heap;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Parks virtual threads at many depths. Prints its histogram, and dumps. */
public final class ParkedThreads {
  private static final List<Thread> THREADS = new ArrayList<>();

  private ParkedThreads() {}

  public static void main(String[] arguments) throws Exception {
    for (int each = 0; each < 100; each++) {
      int depth = each;
      Runnable task = () -> park(depth);
      THREADS.add(
          (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task));
    }
    while (THREADS.stream().anyMatch(thread -> thread.getState() != Thread.State.WAITING)) {
      Thread.sleep(1);
    }
    System.out.println(Dumps.histogram());
    Dumps.take(arguments[0]);
  }

  private static void park(int depth) {
    if (depth > 0) {
      park(depth - 1);
    }
    while (true) {
      LockSupport.park();
    }
  }
}
