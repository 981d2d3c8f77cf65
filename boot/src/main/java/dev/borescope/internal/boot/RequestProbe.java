package dev.borescope.internal.boot;

import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * What the methods of servers, drivers, executors and sockets call. Each has a number, which picks
 * its probe and is the same in every recording. Nothing that goes wrong behind a probe gets out.
 */
public abstract class RequestProbe {
  private static volatile RequestProbe @Nullable [] installed;

  protected RequestProbe() {}

  /**
   * Returns a state for the exit.
   *
   * @param self null in a static method or a constructor
   * @param first the first argument that is an object, or null
   * @param second the next
   * @param number the last argument that is an int or a long, or zero
   */
  protected abstract @Nullable Object onEnter(
      @Nullable Object self, @Nullable Object first, @Nullable Object second, long number);

  /**
   * The state may be null, or of an earlier recording.
   *
   * @param result what was returned, if an object
   * @param number what was returned, if an int or a long
   */
  protected abstract void onExit(
      @Nullable Object self,
      @Nullable Object state,
      @Nullable Object result,
      long number,
      boolean thrown);

  protected abstract void onFailure(Throwable cause);

  /** Sends calls to these probes, or for null to none. */
  public static void install(RequestProbe @Nullable [] probes) {
    installed = probes;
  }

  @DontInline
  public static @Nullable Object enter(
      @Nullable Object self, @Nullable Object first, @Nullable Object second, long number, int id) {
    RequestProbe[] probes = installed;
    if (probes != null) {
      try {
        return probes[id].onEnter(self, first, second, number);
      } catch (RuntimeException | VirtualMachineError | LinkageError e) {
        try {
          probes[id].onFailure(e);
        } catch (RuntimeException | VirtualMachineError | LinkageError fullStack) {
          // It goes uncounted.
        }
      }
    }
    return null;
  }

  public static void exit(
      @Nullable Object result, @Nullable Object self, @Nullable Object state, int id) {
    exit(self, state, result, 0, false, id);
  }

  public static void exit(long result, @Nullable Object self, @Nullable Object state, int id) {
    exit(self, state, null, result, false, id);
  }

  public static void thrown(@Nullable Object self, @Nullable Object state, int id) {
    exit(self, state, null, 0, true, id);
  }

  @DontInline
  private static void exit(
      @Nullable Object self,
      @Nullable Object state,
      @Nullable Object result,
      long number,
      boolean thrown,
      int id) {
    RequestProbe[] probes = installed;
    if (probes != null) {
      try {
        probes[id].onExit(self, state, result, number, thrown);
      } catch (RuntimeException | VirtualMachineError | LinkageError e) {
        try {
          probes[id].onFailure(e);
        } catch (RuntimeException | VirtualMachineError | LinkageError fullStack) {
          // It goes uncounted.
        }
      }
    }
  }
}
