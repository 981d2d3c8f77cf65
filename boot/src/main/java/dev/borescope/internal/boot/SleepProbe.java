package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * Traces {@code Thread.sleep(long)} on JDK 17, where it is native and so takes no bytecode. It is a
 * boot class because the JVM warns when any other rebinds one of the JDK's methods.
 */
public final class SleepProbe {
  private static volatile int tracepoint;

  private SleepProbe() {}

  public static void install(int entryTracepoint, boolean traced) {
    tracepoint = entryTracepoint;
    bind(Thread.class, traced);
  }

  /** Called from {@code trace_actions.c}, as is {@link #after}. */
  static @Nullable Object before(long millis) {
    return TraceProbe.commit(TraceProbe.value(TraceProbe.point(tracepoint), millis));
  }

  static void after(@Nullable Object token, @Nullable Object thrown) {
    if (thrown == null) {
      TraceProbe.exit(token);
    } else {
      TraceProbe.thrown(token, thrown);
    }
  }

  private static native void bind(Class<?> threads, boolean traced);
}
