package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.options.trace.TextMask;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Decides which strings, messages and arrays are masked, wherever they turn up. Thread-safe. */
public final class Masks {
  private static final long STRING_BYTES = RawAccess.RAW.objectFieldOffset(String.class, "value");

  /** Identity hashes, which keep nothing alive. A later one can take the place of an earlier. */
  private final int[] remembered = new int[4096];

  /** The same of other objects, such as arrays and what a watch opens. They push out no string. */
  private final int[] rememberedObjects = new int[4096];

  /** Takes an argument, the result or the exception of a masked method. */
  public void remember(@Nullable Object value) {
    if (value != null) {
      int hash = System.identityHashCode(value);
      int[] table =
          value instanceof String || value instanceof Throwable ? remembered : rememberedObjects;
      table[hash & (table.length - 1)] = hash;
      // The JDK's own methods pass a string on as its array.
      if (value instanceof String) {
        remember(RawAccess.RAW.getReference(value, STRING_BYTES));
      }
    }
  }

  /** The thread must be marked as busy. */
  public boolean hides(@Nullable Object value, TextMask[] textMasks) {
    if (value != null && Values.isText(value)) {
      return hidesInside(value)
          || (textMasks.length > 0 && (FullHeap.isFull() || holdsAny(textOf(value), textMasks)));
    }
    Object text = value instanceof Throwable throwable ? Values.messageOf(throwable) : value;
    if (!(text instanceof String string)) {
      return false;
    }
    return holdsAny(string, textMasks) || remembers(value) || remembers(string);
  }

  private static boolean holdsAny(String text, TextMask[] textMasks) {
    for (TextMask mask : textMasks) {
      if (mask.isIn(text)) {
        return true;
      }
    }
    return false;
  }

  /** As much of an array as a mask searches. Bytes are taken for UTF-8. */
  private static String textOf(Object array) {
    if (array instanceof char[] chars) {
      return new String(chars, 0, Math.min(chars.length, TextMask.SEARCHED_CHARS));
    }
    byte[] bytes = (byte[]) array;
    return new String(
        bytes, 0, Math.min(bytes.length, TextMask.SEARCHED_CHARS), StandardCharsets.UTF_8);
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
