package dev.borescope.tests.jvmti;

import dev.borescope.tests.harness.Diagnostics;
import java.util.zip.Adler32;

/** Causes each event, the same way in every run, on threads whose names start with "scene". */
public final class Scenario {
  private static final Object MONITOR = new Object();
  static int watched;
  static volatile boolean isHeld;

  static final class Lazy {}

  private Scenario() {}

  public static void main(String[] arguments) throws Exception {
    // First, since a watch has every thread interpreted.
    for (int call = 0; call < 20_000; call++) {
      hot();
    }
    Thread steps = new Thread(Scenario::steps, "scene-steps");
    synchronized (MONITOR) {
      steps.start();
      while (steps.getState() != Thread.State.BLOCKED || !isHeld) {
        Thread.sleep(5);
      }
      Thread.sleep(100);
    }
    steps.join();
    overflowOn("scene-caught", Scenario::catchOverflow);
    overflowOn("scene-uncaught", Scenario::recurse);
    if (Expect.atLeast(21)) {
      Expect.startedVirtual(() -> {}).join();
    }
    Diagnostics.run("jvmtiDataDump");
    System.gc();
    System.gc();
    // The JVM posts freed objects from a thread of its own.
    Thread.sleep(500);
  }

  private static void overflowOn(String name, Runnable task) throws InterruptedException {
    Thread thread = new Thread(null, task, name, 400_000);
    thread.setUncaughtExceptionHandler((ended, error) -> {});
    thread.start();
    thread.join();
  }

  @SuppressWarnings("WaitNotInLoop") // The wait is there for its events.
  private static void steps() {
    watched = work(watched);
    try {
      fail();
    } catch (IllegalStateException expected) {
      watched++;
    }
    try {
      watched = new int[Integer.MAX_VALUE].length;
    } catch (OutOfMemoryError expected) {
      watched++;
    }
    Object unused = new Lazy[] {new Lazy()}.clone();
    new Adler32().update(1);
    isHeld = true;
    synchronized (MONITOR) {
      try {
        MONITOR.wait(1);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  private static int work(int value) {
    return value + 41;
  }

  private static void fail() {
    throw new IllegalStateException();
  }

  private static void catchOverflow() {
    try {
      recurse();
    } catch (StackOverflowError expected) {
      hot();
    }
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void recurse() {
    recurse();
  }

  private static void hot() {}
}
