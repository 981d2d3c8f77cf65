package dev.borescope.benchmarks.cpu;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * Parks many threads, lets everything settle, and prints the CPU that the process then uses.
 *
 * <p>Usage: IdleThreads THREADS SECONDS
 */
public final class IdleThreads {
  private IdleThreads() {}

  public static void main(String[] args) throws InterruptedException {
    for (int count = Integer.parseInt(args[0]); count > 0; count--) {
      Thread thread = new Thread(IdleThreads::idle);
      thread.setDaemon(true);
      thread.start();
    }
    Duration period = Duration.ofSeconds(Long.parseLong(args[1]));
    cpuMillis();
    Thread.sleep(3_000);
    long before = cpuMillis();
    Thread.sleep(period.toMillis());
    System.out.printf(
        Locale.ROOT, "cpu%% %.2f%n", 100.0 * (cpuMillis() - before) / period.toMillis());
  }

  private static void idle() {
    while (true) {
      LockSupport.park();
    }
  }

  private static long cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }
}
