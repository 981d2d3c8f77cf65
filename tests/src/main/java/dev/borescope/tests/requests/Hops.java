package dev.borescope.tests.requests;

import com.sun.net.httpserver.HttpServer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Serves itself one request for each way of handing work on. The work is in {@link #forRequest}.
 * The same threads then run {@link #unrelated}, which is for no request.
 */
public final class Hops {
  public static final int BACKLOG = 40;
  public static final int TASK_MILLIS = 5;
  public static final int HOLD_MILLIS = 400;
  public static final int FILE_BYTES = 123_456;

  private static final ExecutorService FIXED = Executors.newFixedThreadPool(1, named("fixed-1"));
  private static final ExecutorService NARROW = Executors.newFixedThreadPool(1, named("narrow-1"));
  private static final ExecutorService WRAPPING =
      Executors.newFixedThreadPool(1, named("wrapping-1"));
  private static final ExecutorService LOOPS = Executors.newFixedThreadPool(2, named("loops-1"));
  private static final Object LOCK = new Object();
  private static final CountDownLatch LOOP_ANSWERED = new CountDownLatch(1);
  private static final CountDownLatch LOOP_ENDED = new CountDownLatch(1);
  private static final CountDownLatch CHAIN_ENDED = new CountDownLatch(1);
  private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1);
  private static final ForkJoinPool FORKS = new ForkJoinPool(2);

  /** It keeps the probes in its superclass's method from running. */
  private static final ExecutorService OVERRIDING =
      new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
        @Override
        protected void beforeExecute(Thread thread, Runnable task) {}
      };

  private Hops() {}

  private static final class Halves extends RecursiveAction {
    private final int depth;

    Halves(int depth) {
      this.depth = depth;
    }

    @Override
    protected void compute() {
      if (depth == 0) {
        forRequest(10);
      } else {
        invokeAll(new Halves(depth - 1), new Halves(depth - 1));
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newFixedThreadPool(2));
    server.createContext(
        "/",
        exchange -> {
          try {
            serve(exchange.getRequestURI().getPath());
          } catch (Exception e) {
            throw new IOException(e);
          }
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
          // The client has its answer earlier, while this thread may still be in the request.
          if (exchange.getRequestURI().getPath().equals("/loop")) {
            LOOP_ANSWERED.countDown();
          }
        });
    server.start();
    for (String path : arguments) {
      Service.get(server.getAddress().getPort(), path, "");
      for (ExecutorService pool : List.of(FIXED, OVERRIDING, TIMER, FORKS)) {
        pool.submit(Hops::unrelated).get();
      }
    }
    System.exit(0);
  }

  private static void serve(String path) throws Exception {
    Runnable work = () -> forRequest(60);
    switch (path) {
      case "/fixed" -> FIXED.submit(() -> OVERRIDING.submit(work).get()).get();
      case "/timer" -> TIMER.schedule(work, 100, TimeUnit.MILLISECONDS).get();
      case "/forks" -> FORKS.invoke(new Halves(3));
      case "/async" -> CompletableFuture.runAsync(work).thenRunAsync(work, FIXED).get();
      case "/stage" -> {
        // A thread that works for no request completes it, and so runs the stage.
        CompletableFuture<String> later = new CompletableFuture<>();
        CompletableFuture<Void> stage = later.thenRun(work);
        Thread other = new Thread(() -> later.complete(""));
        other.start();
        other.join();
        stage.get();
      }
      case "/virtual" -> {
        var threads =
            (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        threads
            .submit(
                () -> {
                  work.run();
                  nap(100);
                })
            .get();
      }
      case "/wrapped" ->
          CompletableFuture.runAsync(() -> {}, task -> WRAPPING.execute(() -> task.run())).get();
      case "/chain" -> again(System.nanoTime() + 2_600_000_000L);
      case "/wait" -> CHAIN_ENDED.await();
      case "/loop" -> {
        LOOPS.execute(Hops::outlast);
        LOOPS.execute(Hops::idle);
      }
      case "/join" -> LOOP_ENDED.await();
      case "/contended" -> {
        contend();
        nap(3 * HOLD_MILLIS);
      }
      case "/backlog" -> {
        // A lambda that captures nothing is one object, queued many times.
        for (int count = 0; count < BACKLOG; count++) {
          NARROW.execute(() -> nap(TASK_MILLIS));
        }
        NARROW.submit(() -> {}).get();
      }
      case "/file" -> {
        Files.write(Path.of("data.bin"), new byte[FILE_BYTES]);
        try (InputStream in = new FileInputStream("data.bin")) {
          in.readAllBytes();
        }
      }
      default -> throw new IllegalArgumentException(path);
    }
  }

  /** A timer that sets itself again, long after its request has ended. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void again(long until) {
    if (System.nanoTime() < until) {
      TIMER.schedule(() -> again(until), 50, TimeUnit.MILLISECONDS);
    } else {
      unrelated();
      CHAIN_ENDED.countDown();
    }
  }

  /** One task, which goes on long after its request has ended. */
  private static void outlast() {
    forRequest(60);
    write("early.bin");
    await(LOOP_ANSWERED);
    nap(3200);
    // It passes no probe before this.
    longAfter();
    write("late.bin");
    nap(1500);
    LOOP_ENDED.countDown();
  }

  /** Four threads wait together for a lock that the caller holds. */
  private static void contend() throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    CountDownLatch entered = new CountDownLatch(4);
    synchronized (LOCK) {
      for (int count = 0; count < 4; count++) {
        pool.execute(
            () -> {
              synchronized (LOCK) {
                entered.countDown();
              }
            });
      }
      nap(HOLD_MILLIS);
    }
    entered.await();
  }

  private static void longAfter() {
    spin(60);
  }

  private static void write(String file) {
    try {
      Files.write(Path.of(file), new byte[FILE_BYTES]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void idle() {
    await(LOOP_ENDED);
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void forRequest(long millis) {
    spin(millis);
  }

  private static void unrelated() {
    spin(8);
  }

  @SuppressWarnings("unused") // It keeps the arrays from being optimised away.
  private static volatile Object sink = "";

  private static void spin(long millis) {
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
      sink = new byte[64];
    }
  }

  private static void nap(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ThreadFactory named(String name) {
    return task -> new Thread(task, name);
  }
}
