package dev.borescope.tests.jvmti;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Assertions for code that runs as an agent, and so sees no library. */
final class Expect {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

  interface Step {
    void run() throws Exception;
  }

  private Expect() {}

  static void equal(@Nullable Object actual, @Nullable Object expected) {
    if (!Objects.deepEquals(actual, expected)) {
      throw new AssertionError("expected " + expected + " but got " + actual);
    }
  }

  static void that(boolean condition, @Nullable Object shown) {
    if (!condition) {
      throw new AssertionError("not as expected: " + shown);
    }
  }

  /** Returns the message. */
  static String refused(JvmtiError error, Step step) {
    JvmtiException refusal = thrown(JvmtiException.class, step);
    that(refusal.error() == error, refusal);
    return String.valueOf(refusal.getMessage());
  }

  static <X extends Throwable> X thrown(Class<X> type, Step step) {
    try {
      step.run();
    } catch (Throwable e) {
      if (type.isInstance(e)) {
        return type.cast(e);
      }
      throw new AssertionError("expected " + type.getSimpleName(), e);
    }
    throw new AssertionError("expected " + type.getSimpleName());
  }

  static void eventually(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      that(System.nanoTime() - start < PATIENCE_NANOS, "still waiting");
      LockSupport.parkNanos(1_000_000);
    }
  }

  static void finish(Thread thread) throws InterruptedException {
    thread.join(TimeUnit.NANOSECONDS.toMillis(PATIENCE_NANOS));
    that(!thread.isAlive(), thread);
  }

  static Thread started(Step step) {
    Thread thread = new Thread(unchecked(step));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static Thread startedVirtual(Step step) throws ReflectiveOperationException {
    return (Thread)
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, unchecked(step));
  }

  private static Runnable unchecked(Step step) {
    return () -> {
      try {
        step.run();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    };
  }

  static boolean atLeast(int release) {
    return Runtime.version().feature() >= release;
  }

  static List<String> names(List<Location> frames) {
    return frames.stream().map(frame -> frame.method().name()).toList();
  }
}
