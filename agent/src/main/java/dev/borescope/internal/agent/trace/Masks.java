package dev.borescope.internal.agent.trace;

import dev.borescope.internal.options.trace.TextMask;
import org.jspecify.annotations.Nullable;

/** Decides which strings and messages are masked, wherever they turn up. Thread-safe. */
public final class Masks {
  /** Identity hashes, which keep nothing alive. A later one can take the place of an earlier. */
  private final int[] remembered = new int[4096];

  /** The same of other objects, which only a watch opens. They push out no string. */
  private final int[] rememberedObjects = new int[4096];

  /** Takes an argument, the result or the exception of a masked method. */
  public void remember(@Nullable Object value) {
    if (value != null) {
      int hash = System.identityHashCode(value);
      int[] table =
          value instanceof String || value instanceof Throwable ? remembered : rememberedObjects;
      table[hash & (table.length - 1)] = hash;
    }
  }

  /** The thread must be marked as busy. */
  public boolean hides(@Nullable Object value, TextMask[] textMasks) {
    Object text = value instanceof Throwable throwable ? Values.messageOf(throwable) : value;
    if (!(text instanceof String string)) {
      return false;
    }
    for (TextMask mask : textMasks) {
      if (mask.isIn(string)) {
        return true;
      }
    }
    return remembers(value) || remembers(string);
  }

  /** Whether an object that is no string and no throwable went into a masked call or came out. */
  public boolean hidesInside(Object value) {
    int hash = System.identityHashCode(value);
    return rememberedObjects[hash & (rememberedObjects.length - 1)] == hash;
  }

  private boolean remembers(@Nullable Object value) {
    int hash = System.identityHashCode(value);
    return remembered[hash & (remembered.length - 1)] == hash;
  }
}
