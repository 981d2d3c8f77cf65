package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/** What {@link Throwable}'s constructors call. Nothing that goes wrong behind it gets out. */
public abstract class ExceptionProbe {
  private static volatile @Nullable ExceptionProbe installed;

  protected ExceptionProbe() {}

  protected abstract void onCreated(Class<?> type);

  /** Sends exceptions to a probe, or for null to none. */
  public static void install(@Nullable ExceptionProbe probe) {
    installed = probe;
  }

  /** It passes on only the class, so that an exception which never escapes still need not exist. */
  public static void created(Throwable exception) {
    ExceptionProbe probe = installed;
    try {
      if (probe != null) {
        probe.onCreated(exception.getClass());
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // It goes uncounted.
    }
  }
}
