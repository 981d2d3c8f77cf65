package com.acme.incidents.support;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** The start and end that all programs share. */
public final class Program {
  /** How long to run once ready. Without the property, a program runs until it is killed. */
  private static final long SECONDS = Long.getLong("incident.seconds", Long.MAX_VALUE);

  private static final LongAdder SINK = new LongAdder();

  private Program() {}

  /** Starts the innocent background work, prints {@code program ready}, and never returns. */
  public static void run() throws InterruptedException {
    announceAndWait("program ready");
  }

  /** The same for a server, which prints {@code program ready on PORT}. */
  public static void serve(int port) throws InterruptedException {
    announceAndWait("program ready on " + port);
  }

  /** Keeps the JIT compiler from removing the work that made a result. */
  public static void use(Object result) {
    SINK.add(result.hashCode());
  }

  /** A number from 0 up to, but not including, the bound. */
  public static int random(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  private static void announceAndWait(String line) throws InterruptedException {
    use(Catalogue.describe(0));
    ExecutorService notifications = Threads.pool("notifications", 4);
    Threads.every("metrics", 500, () -> notifications.execute(() -> use(Catalogue.any())));
    Threads.loop("heartbeat", 1, 1000, () -> use(Runtime.getRuntime().freeMemory()));
    System.out.println(line);
    new CountDownLatch(1).await(SECONDS, TimeUnit.SECONDS);
    System.exit(0);
  }
}
