package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * What timed methods call. A method keeps the result of {@link #enter} in a local variable and
 * hands it back, so a call that outlives its recording never reaches the next one. Nothing that
 * goes wrong behind a probe, a full stack above all, reaches the application.
 */
public abstract class TimeProbe {
  private static volatile @Nullable TimeProbe installed;

  /** A call in progress. */
  public abstract static class Token {
    protected Token() {}

    protected abstract void onExit(boolean thrown);

    protected abstract void onDelegate(int constructor);
  }

  protected TimeProbe() {}

  protected abstract @Nullable Token onEnter(int method);

  /** Sends calls to a probe, or for null to none. */
  public static void install(@Nullable TimeProbe probe) {
    installed = probe;
  }

  public static @Nullable Object enter(int method) {
    TimeProbe probe = installed;
    try {
      return probe == null ? null : probe.onEnter(method);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return null;
    }
  }

  public static void exit(@Nullable Object token) {
    try {
      if (token != null) {
        ((Token) token).onExit(false);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // The caller's exit ends this call too.
    }
  }

  public static void thrown(@Nullable Object token) {
    try {
      if (token != null) {
        ((Token) token).onExit(true);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // The caller's exit ends this call too.
    }
  }

  /** Comes before {@code super()} or {@code this()} with its target, and after it with -1. */
  public static void delegate(@Nullable Object token, int constructor) {
    try {
      if (token != null) {
        ((Token) token).onDelegate(constructor);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // The caller's exit ends this call too.
    }
  }
}
