package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * What the slow paths of {@code java.util.concurrent}'s locks call. An exception from {@link #exit}
 * would leave a lock held for ever, so nothing that goes wrong behind a probe gets out.
 */
public abstract class LockProbe {
  private static volatile @Nullable LockProbe installed;

  /** A wait in progress. */
  public abstract static class Token {
    protected Token() {}

    protected abstract void onExit();
  }

  protected LockProbe() {}

  protected abstract @Nullable Token onEnter(Object synchronizer);

  /** Sends waits to a probe, or for null to none. */
  public static void install(@Nullable LockProbe probe) {
    installed = probe;
  }

  /**
   * Begins a wait.
   *
   * @param conditionNode not null if the thread is coming back from a condition
   */
  public static @Nullable Object enter(Object synchronizer, @Nullable Object conditionNode) {
    LockProbe probe = installed;
    try {
      return probe == null || conditionNode != null ? null : probe.onEnter(synchronizer);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return null;
    }
  }

  public static void exit(@Nullable Object token) {
    try {
      if (token != null) {
        ((Token) token).onExit();
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // The wait goes unrecorded.
    }
  }
}
