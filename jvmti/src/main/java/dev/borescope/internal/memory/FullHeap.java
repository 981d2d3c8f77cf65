package dev.borescope.internal.memory;

import java.lang.ref.SoftReference;

/**
 * The gate before every allocation of a probe or a listener. In a full heap each attempt would cost
 * the application several collections, and could be the one that takes its last bytes.
 *
 * <p>The JVM must clear every soft reference before it refuses an allocation, so {@code
 * full_heap.c} watches one, a canary. The heap is full if that has gone and little is free. It has
 * room again once its use has changed: a collection has freed some, or someone has been given more.
 * JVMTI's event for exhaustion will not do, since the JVM logs each one on standard output.
 *
 * <p>What probes call here runs none of the JDK's methods.
 */
public final class FullHeap {
  @SuppressWarnings("StaticAssignmentOfThrowable") // There is no room to make one.
  private static final OutOfMemoryError SPARED = new OutOfMemoryError();

  private static final boolean BOUND = bind(Thread.currentThread());

  static {
    addCanaries();
  }

  private FullHeap() {}

  /** It costs a native call, so a probe asks only where it is about to allocate. */
  public static native boolean isFull();

  /** Call before allocating. It throws as the allocation would, but at no cost. */
  public static void check() {
    if (isFull()) {
      throw SPARED;
    }
  }

  /** Hears of a failed allocation or check, and returns the error. */
  public static OutOfMemoryError met(OutOfMemoryError error) {
    if (error != SPARED) {
      noteRefusal();
    }
    return error;
  }

  /** Opens the gate, for a caller that has let go of memory or has just been given some. */
  public static native void expectRoom();

  /**
   * Lets the JVM compile the agent's classes that are loaded by now without allocating. It takes
   * some milliseconds, so it is not for the application's threads.
   */
  public static void prepare() {
    if (!isFull()) {
      preparePools();
    }
  }

  /** Replaces the canaries that have gone. It allocates, if any have. */
  static synchronized void addCanaries() {
    while (BOUND && needsCanary()) {
      Object referent = new Object();
      addCanary(new SoftReference<>(referent), referent);
    }
  }

  static native void noteRefusal();

  private static native boolean bind(Thread current);

  private static native boolean needsCanary();

  private static native void addCanary(Object softReference, Object referent);

  private static native void preparePools();
}
