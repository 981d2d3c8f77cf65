package dev.borescope.tests.workloads;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs 2,000 threads named "brief", each for less than a kernel tick. Prints their CPU time, then
 * how many POSIX timers the process still holds. Given any argument, it runs a virtual thread
 * first.
 */
public final class ShortThreads {
  private ShortThreads() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      VirtualThreads.newExecutor().submit(() -> {}).get();
    }
    AtomicLong nanos = new AtomicLong();
    Runnable work =
        () -> {
          Burn.cpu(1);
          nanos.addAndGet(Burn.cpuNanos());
        };
    for (int count = 0; count < 2_000; count++) {
      Thread thread = new Thread(work, "brief");
      thread.start();
      thread.join();
    }
    Thread.sleep(1_500);
    System.out.println(nanos.get());
    System.out.println(
        Files.readAllLines(Path.of("/proc/self/timers")).stream()
            .filter(line -> line.startsWith("ID:"))
            .count());
  }
}
