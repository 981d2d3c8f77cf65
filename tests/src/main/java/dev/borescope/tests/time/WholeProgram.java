package dev.borescope.tests.time;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.StringTokenizer;

/** Makes known calls on many threads, and spends known CPU time. It prints that time last. */
public final class WholeProgram {
  public static final int THREADS = 40;
  public static final int STEPS = 5000;
  public static final int JDK_CALLS = 20_000;
  private static final long HEAVY_NANOS = 600_000_000;
  private static final long IDLE_MILLIS = 300;

  static volatile long sink;

  private WholeProgram() {}

  public static void main(String[] arguments) throws Exception {
    KnownCalls.main(arguments);
    ManyThreads.main(new String[] {"platform", "" + THREADS, "" + STEPS});
    if (Runtime.version().feature() >= 21) {
      ManyThreads.main(new String[] {"virtual", "" + THREADS, "" + STEPS});
    }
    tokenize();
    heavy(ManagementFactory.getThreadMXBean());
    idle();
  }

  private static void tokenize() {
    for (int call = 0; call < JDK_CALLS; call++) {
      sink = new StringTokenizer("a b").countTokens();
    }
  }

  private static void heavy(ThreadMXBean threads) {
    long start = threads.getCurrentThreadCpuTime();
    while (threads.getCurrentThreadCpuTime() - start < HEAVY_NANOS) {
      spin();
    }
    System.out.println(threads.getCurrentThreadCpuTime() - start);
  }

  private static void spin() {
    long x = sink | 1;
    for (int round = 0; round < 200_000; round++) {
      x = x * x + (x >>> 7);
    }
    sink = x;
  }

  private static void idle() throws InterruptedException {
    Thread.sleep(IDLE_MILLIS);
  }
}
