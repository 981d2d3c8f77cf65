package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.memory.FullHeap;
import java.lang.ref.SoftReference;

/**
 * {@link FullHeap#check} without its native call. The JVM clears every soft reference before it
 * refuses an allocation, so while one stands the heap is not full.
 */
public final class Room {
  private static SoftReference<Object> canary = new SoftReference<>(null);

  private Room() {}

  /** Call before allocating. */
  public static void check() {
    if (canary.refersTo(null)) {
      FullHeap.check();
    }
  }

  /** For the feed's thread, which rests while the heap is full. */
  static void renew() {
    if (canary.get() == null) {
      canary = new SoftReference<>(new Object());
    }
  }
}
