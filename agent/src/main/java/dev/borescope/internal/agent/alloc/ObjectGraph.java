package dev.borescope.internal.agent.alloc;

import org.jspecify.annotations.Nullable;

/**
 * Reads references while the application runs. It loads no class and runs none of their code. For
 * one walk at a time, on the feed's thread. Bound in {@code object_graph.c}.
 */
final class ObjectGraph {
  /** The most that one walk may give to {@link #sizeIfNew}, not counting repeats. */
  static final int MAX_OBJECTS = 1 << 19;

  private ObjectGraph() {}

  /** Forgets all objects. Returns false if this JVM cannot be walked. */
  static native boolean begin();

  static native void end();

  /** Zero if it has had that identity hash before, which is wrong for about 1 in 8,000. */
  static native long sizeIfNew(Object object, int hash);

  /** The ids of the reference fields that a class itself declares. */
  static native long[] referencesOf(Class<?> type, boolean areStatic);

  static native @Nullable Object read(Object object, long field);

  static native @Nullable Object readStatic(Class<?> type, long field);

  static native String nameOf(Class<?> type, long field);
}
