package com.acme.incidents.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.reflect.Method;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Named threads and pools. A task that fails ends the JVM, so that the scorer notices. */
public final class Threads {
  /** Work that may throw anything. */
  public interface Task {
    void run() throws Throwable;
  }

  private Threads() {}

  /** Starts threads that each run the task, pause, and start again. */
  public static void loop(String name, int threads, int pauseMillis, Task task) {
    ThreadFactory factory = named(name);
    for (int i = 0; i < threads; i++) {
      factory.newThread(repeating(pauseMillis, task)).start();
    }
  }

  /** The same on virtual threads, which start at random moments of the first pause. */
  public static void virtualLoop(int threads, int pauseMillis, Task task)
      throws ReflectiveOperationException {
    // The module is compiled for JDK 17.
    Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
    Task staggered =
        () -> {
          Thread.sleep(Program.random(pauseMillis + 1));
          repeating(pauseMillis, task).run();
        };
    for (int i = 0; i < threads; i++) {
      start.invoke(null, checked(staggered));
    }
  }

  /** Runs the task at a fixed rate, on a scheduler of its own. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void every(String name, int millis, Task task) {
    Executors.newScheduledThreadPool(1, named(name))
        .scheduleAtFixedRate(checked(task), millis, millis, MILLISECONDS);
  }

  public static ExecutorService pool(String name, int size) {
    return Executors.newFixedThreadPool(size, named(name));
  }

  public static Runnable checked(Task task) {
    return () -> {
      try {
        task.run();
      } catch (Throwable e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    };
  }

  private static Runnable repeating(int pauseMillis, Task task) {
    return checked(
        () -> {
          while (true) {
            task.run();
            if (pauseMillis > 0) {
              Thread.sleep(pauseMillis);
            }
          }
        });
  }

  private static ThreadFactory named(String name) {
    AtomicInteger count = new AtomicInteger();
    return task -> new Thread(task, name + "-" + count.incrementAndGet());
  }
}
