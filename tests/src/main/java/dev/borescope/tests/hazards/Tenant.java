package dev.borescope.tests.hazards;

import dev.borescope.tests.workloads.Books;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Does one round of known work for each byte of its input, and prints its postings so far. */
public final class Tenant {
  public static final long SPIN_MILLIS = 200;

  static volatile long sink;
  static volatile byte[] litter = {};

  private Tenant() {}

  public static void main(String[] args) throws Exception {
    serve(() -> {});
  }

  /** The same, with more to do in each round. */
  public static void serve(Runnable more)
      throws IOException, InterruptedException, ExecutionException {
    Books books = new Books();
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      System.out.println("ready");
      while (System.in.read() >= 0) {
        more.run();
        pool.submit(books::audit).get();
        spin();
        allocate();
        System.out.println("postings " + books.postings() + ".");
      }
    } finally {
      pool.shutdown();
    }
  }

  private static void spin() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long end = threads.getCurrentThreadCpuTime() + SPIN_MILLIS * 1_000_000;
    while (threads.getCurrentThreadCpuTime() < end) {
      long x = sink | 1;
      for (int round = 0; round < 100_000; round++) {
        x = x * x + (x >>> 7);
      }
      sink = x;
    }
  }

  private static void allocate() {
    for (int array = 0; array < 2_000; array++) {
      litter = new byte[10_000];
    }
  }
}
