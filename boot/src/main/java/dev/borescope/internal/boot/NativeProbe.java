package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * The probes that C calls {@link TraceProbe} from. It is a boot class because the JVM warns when
 * any other binds one of the JDK's methods again. Bound in {@code trace/}.
 */
public final class NativeProbe {
  // What a probe is of: a tracepoint, a method, a method with its values, a masked method.
  public static final int POINT = 0;
  public static final int METHOD = 1;
  public static final int WITH_VALUES = 2;
  public static final int MASKED = 3;

  private NativeProbe() {}

  /**
   * Sets a native method's probe, or with an id of zero takes it out. It can have one of a
   * tracepoint beside one of a method. Returns false if too many methods have been wanted.
   *
   * @param owner the signature of its class
   */
  public static native boolean want(String owner, String name, String descriptor, int role, int id);

  /**
   * Wraps the wanted methods of a class that the JVM has already linked, or counts them as missed.
   *
   * @param readsCode whether a method's id can be followed to its code in this JVM
   */
  public static void wrapLinked(Class<?> type, boolean readsCode, boolean mayBindAgain) {
    wrap(type, readsCode, mayBindAgain);
  }

  /** The name of a wanted method that runs without its probe, each only once. Null if none does. */
  public static native @Nullable String takeMissed();

  /** Takes every probe out. The wrappers in one loader's classes stay, and only pass calls on. */
  public static void unwrapAll(ClassLoader platformLoader) {
    unwrap(platformLoader);
  }

  /** Has JNI's lookups of methods and fields fire a tracepoint, or with zero no longer. */
  public static native void traceLookups(int tracepoint);

  // The JVM looks at the class that calls these.
  private static native void wrap(Class<?> type, boolean readsCode, boolean mayBindAgain);

  private static native void unwrap(ClassLoader platformLoader);

  /** Shows what the JVM has in place of code for a method that is not linked. */
  @SuppressWarnings("unused")
  private static native void neverLinked();
}
