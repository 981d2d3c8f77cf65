package dev.borescope.services;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Work whose cost is known, for handlers to do. */
public final class Work {
  private static final Object GATE = new Object();

  @SuppressWarnings("unused") // It keeps the work from being optimised away.
  private static volatile Object sink = GATE;

  private Work() {}

  /** Uses this much of the thread's time, allocating as it goes. */
  public static String burn(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    long hash = 1;
    while (System.nanoTime() < end) {
      for (int step = 0; step < 5000; step++) {
        hash = hash * 31 + (hash >>> 7);
      }
      sink = new long[1000 + (int) (hash & 7)];
    }
    return "ok";
  }

  public static String nap(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "ok";
  }

  /** Holds a lock that every caller wants. */
  public static String hog(long millis) {
    synchronized (GATE) {
      return nap(millis);
    }
  }

  /** What the servers without a framework do for a path. Returns the status. */
  public static int serve(String path) {
    if (path.startsWith("/burn")) {
      burn(30);
    } else if (path.startsWith("/nap")) {
      nap(50);
    } else if (path.startsWith("/hang")) {
      nap(600_000);
    } else if (path.startsWith("/throw")) {
      throw new IllegalStateException("planted");
    }
    return path.startsWith("/fail") ? 503 : 200;
  }

  public static ExecutorService pool(String name, int threads) {
    AtomicInteger made = new AtomicInteger();
    return Executors.newFixedThreadPool(
        threads, task -> new Thread(task, name + "-" + made.incrementAndGet()));
  }

  /** Tells the test where to connect. */
  public static void announce(String server, int port) {
    System.out.println("port of " + server + ": " + port + ".");
  }

  /** Exits when standard input ends. */
  public static void serveUntilTold() throws IOException {
    System.out.println("ready");
    System.in.transferTo(OutputStream.nullOutputStream());
    // Spring would wait for the requests that hang.
    Runtime.getRuntime().halt(0);
  }
}
