package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/** What JMH's controlling thread calls around an iteration. Nothing that goes wrong gets out. */
public abstract class IterationProbe {
  private static volatile @Nullable IterationProbe installed;

  protected IterationProbe() {}

  /** Takes JMH's {@code BenchmarkParams} and {@code IterationParams}. */
  protected abstract void onBegin(Object benchmark, Object iteration);

  protected abstract void onEnd();

  /** Sends iterations to a probe, or for null to none. */
  public static void install(@Nullable IterationProbe probe) {
    installed = probe;
  }

  public static void begin(Object benchmark, Object iteration) {
    IterationProbe probe = installed;
    try {
      if (probe != null) {
        probe.onBegin(benchmark, iteration);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // It goes unmarked.
    }
  }

  public static void end() {
    IterationProbe probe = installed;
    try {
      if (probe != null) {
        probe.onEnd();
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // It lasts until the next begins.
    }
  }
}
