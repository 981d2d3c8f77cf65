package com.acme.leaks.first;

import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import java.lang.management.ManagementFactory;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Leaks through threads, executors and class loaders. */
@SuppressWarnings({"all", "deprecation", "unchecked"}) // The faults are meant.
final class Runners {
  private Runners() {}

  @Leak({"Backlog.POOL", "19,998", "$SendMail", "SendMail.run"})
  static class Backlog {
    static final ExecutorService POOL = Executors.newFixedThreadPool(2);
    static final CountDownLatch STUCK = new CountDownLatch(2);

    record SendMail(byte[] body) implements Runnable {
      @Override
      public void run() {
        Dump.hang(STUCK);
      }
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 20_000; i++) {
        POOL.submit(new SendMail(new byte[300]));
      }
      STUCK.await();
    }
  }

  @Leak({"Timeouts.TIMER", "cancelled"})
  static class Timeouts {
    static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor();

    static void run() {
      // The first stays, so that the worker does not come to the others.
      TIMER.schedule(() -> {}, 1, TimeUnit.HOURS);
      for (int i = 0; i < 100_000; i++) {
        TIMER.schedule(() -> {}, 1, TimeUnit.DAYS).cancel(false);
      }
    }
  }

  @Leak({"Link.finalize", "$Image"})
  static class Finalizers {
    static final CountDownLatch STUCK = new CountDownLatch(1);

    static class Link {
      @Override
      protected void finalize() {
        Dump.hang(STUCK);
      }
    }

    static class Image {
      byte[] pixels = new byte[1000];

      @Override
      protected void finalize() {
        pixels = new byte[0];
      }
    }

    static void run() throws InterruptedException {
      new Link();
      System.gc();
      STUCK.await();
      for (int i = 0; i < 8000; i++) {
        new Image();
      }
      System.gc();
      Dump.await(
          () -> ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount() >= 8000);
    }
  }

  @Leak({"300 threads", "per-request", "never shut down"})
  static class Pools {
    static void run() throws Exception {
      for (int i = 0; i < 300; i++) {
        String name = "per-request-" + i;
        Executors.newFixedThreadPool(1, task -> new Thread(task, name)).submit(() -> {}).get();
      }
    }
  }

  @Leak(
      value = {"6,000 virtual threads", "Virtual.handle"},
      jdk = 22)
  static class Virtual {
    static final CompletableFuture<Void> REPLY = new CompletableFuture<>();

    static int handle(byte[] request) {
      REPLY.join();
      return request.length;
    }

    static void run() throws ReflectiveOperationException {
      ExecutorService pool =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      for (int i = 0; i < 6000; i++) {
        pool.execute(() -> handle(new byte[1000]));
      }
      Dump.await(() -> REPLY.getNumberOfDependents() == 6000);
    }
  }

  @Leak({"250 threads", "LadenThreads.listen"})
  static class LadenThreads {
    static final ThreadLocal<List<byte[]>> SEEN = ThreadLocal.withInitial(ArrayList::new);
    static final CountDownLatch STARTED = new CountDownLatch(250);

    static void listen() {
      SEEN.get().add(new byte[40_000]);
      Dump.hang(STARTED);
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 250; i++) {
        new Thread(LadenThreads::listen).start();
      }
      STARTED.await();
    }
  }

  @Leak({"PoolLocals.TRAIL", "$Event"})
  static class PoolLocals {
    record Event(byte[] body) {}

    static final ThreadLocal<List<Event>> TRAIL = ThreadLocal.withInitial(ArrayList::new);

    static void run() throws Exception {
      ExecutorService pool = Executors.newFixedThreadPool(100);
      for (int i = 0; i < 10_000; i++) {
        pool.submit(() -> TRAIL.get().add(new Event(new byte[1000]))).get();
      }
    }
  }

  @Leak({"Formatter.buffer", "leads back"})
  static class InstanceLocals {
    record Buffer(Formatter owner, byte[] bytes) {}

    record Formatter(ThreadLocal<Buffer> buffer) {}

    static void run() {
      for (int i = 0; i < 5000; i++) {
        Formatter formatter = new Formatter(new ThreadLocal<>());
        formatter.buffer.set(new Buffer(formatter, new byte[2000]));
      }
    }
  }

  /** What is deployed. */
  public static class WebApp implements Consumer<String> {
    static final List<byte[]> TEMPLATES = new ArrayList<>();
    static final ThreadLocal<Object> CONTEXT = new ThreadLocal<>();

    @Override
    public void accept(String mistake) {
      for (int i = 0; i < 3000; i++) {
        TEMPLATES.add(new byte[1000]);
      }
      switch (mistake) {
        case "local" -> CONTEXT.set(this);
        case "thread" -> new Timer("library-cleaner", true).schedule(new Tick(), 0, 3_600_000);
        case "pool" ->
            ((ThreadPoolExecutor) Executors.newFixedThreadPool(1)).prestartAllCoreThreads();
        default -> Runtime.getRuntime().addShutdownHook(new Thread(this::hashCode));
      }
    }

    static class Tick extends TimerTask {
      @Override
      public void run() {}
    }
  }

  /** Deploys six times, and returns the loader that is in use. */
  static URLClassLoader redeploy(boolean closes, String... mistakes) throws Exception {
    URLClassLoader loader = Dump.deployment();
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    for (int i = 0; i < 6; i++) {
      if (closes) {
        loader.close();
      }
      loader = Dump.deployment();
      Thread.currentThread().setContextClassLoader(loader);
      ((Consumer<String>) Dump.create(loader, WebApp.class)).accept(mistakes[i % mistakes.length]);
      Thread.currentThread().setContextClassLoader(own);
    }
    return loader;
  }

  @Leak({"5 java.net.URLClassLoader", "WebApp.CONTEXT"})
  static class RedeployLocal {
    static @Nullable ClassLoader current;

    static void run() throws Exception {
      current = redeploy(true, "local");
    }
  }

  @Leak({"5 java.net.URLClassLoader", "context class loader"})
  static class RedeployContext {
    static @Nullable ClassLoader current;

    static void run() throws Exception {
      current = redeploy(true, "pool");
    }
  }

  @Leak({
    "5 java.net.URLClassLoader",
    "WebApp.CONTEXT",
    "library-cleaner",
    "ApplicationShutdownHooks"
  })
  static class RedeployMixed {
    static @Nullable ClassLoader current;

    static void run() throws Exception {
      current = redeploy(false, "local", "thread", "hook");
    }
  }
}
