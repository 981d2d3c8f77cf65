package dev.borescope.internal.agent.hprof;

import org.jspecify.annotations.Nullable;

/**
 * Heap that is kept back for writing a dump, which matters most once a leak has taken the rest.
 * {@code ballast.c} also drops it by itself.
 */
final class Ballast {
  private static final int MAX_BYTES = 16 << 20;
  private static final int HEAP_FRACTION = 8;

  /** Too small for any collector to treat as a huge object, which would need adjoining regions. */
  private static final int PIECE_BYTES = 128 << 10;

  private final int pieceCount;

  /**
   * Make it on the main thread and before any JVMTI environment, so that it hears of the JVM's
   * death first.
   */
  Ballast(boolean wanted) {
    long bytes = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_FRACTION);
    pieceCount = wanted ? (int) (bytes / PIECE_BYTES) : 0;
    if (wanted) {
      watch(Thread.currentThread());
    }
  }

  /** Takes none if the heap is nearly full, since trying could be what ends the application. */
  void takeOn() {
    Runtime runtime = Runtime.getRuntime();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    if (pieceCount > 0 && free > 2L * pieceCount * PIECE_BYTES) {
      hold(new byte[pieceCount][PIECE_BYTES]);
    }
  }

  void drop() {
    hold(null);
  }

  private static native void watch(Thread main);

  static native boolean isHeld();

  private static native void hold(@Nullable Object memory);
}
