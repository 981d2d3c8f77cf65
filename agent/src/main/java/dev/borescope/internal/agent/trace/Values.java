package dev.borescope.internal.agent.trace;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Value;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Turns objects into words of a record. It runs none of the application's code. */
public final class Values {
  /** The longest string in any record but a method's. */
  static final int MAX_CHARS = 256;

  /** The most that one value takes. */
  static final int MAX_WORDS = 2 + MAX_CHARS / Box.CHARS_PER_WORD;

  /** Read as a field, since an application can override {@code getMessage}. */
  private static final long MESSAGE = RAW.objectFieldOffset(Throwable.class, "detailMessage");

  private Values() {}

  /** Returns the position after the value. The thread must be marked as busy. */
  static int put(
      @Nullable Object value, int maxChars, boolean masked, NameTable names, long[] words, int at) {
    if (value == null) {
      words[at] = Box.NULL;
      return at + 1;
    }
    if (value instanceof String text) {
      return putString(
          masked ? Value.MASKED : text, System.identityHashCode(text), maxChars, words, at);
    }
    int tag = tagOf(value);
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    words[at] = Box.value(tag, names.idOf(type), System.identityHashCode(value));
    if (tag == Box.OBJECT) {
      return maxChars > 0 && isText(value)
          ? putElements(value, maxChars, masked, words, at)
          : at + 1;
    }
    if (tag != Box.LABELLED) {
      words[at + 1] = bitsOf(value);
      return at + 2;
    }
    Object label =
        value instanceof Enum<?> constant ? constant.name() : messageOf((Throwable) value);
    if (label instanceof String text && maxChars > 0) {
      return putString(masked ? Value.MASKED : text, 0, maxChars, words, at + 1);
    }
    words[at + 1] = Box.NULL;
    return at + 2;
  }

  public static @Nullable Object messageOf(Throwable throwable) {
    return RAW.getReferenceVolatile(throwable, MESSAGE);
  }

  /** The first word of a value, as that of a mere object of its class. */
  static long withoutContent(long first, int stringClass) {
    int tag = (int) first & 0xFF;
    int classId = tag == Box.STRING ? stringClass : (int) first >>> 8;
    return tag == Box.NULL ? first : Box.value(Box.OBJECT, classId, (int) (first >>> 32));
  }

  static int putString(String text, int hash, int maxChars, long[] words, int start) {
    int length = Math.min(text.length(), maxChars);
    int at = start;
    words[at++] = Box.value(Box.STRING, length | (length < text.length() ? Box.CUT : 0), hash);
    for (int from = 0; from < length; from += Box.CHARS_PER_WORD) {
      long word = 0;
      for (int index = Math.min(from + Box.CHARS_PER_WORD, length) - 1; index >= from; index--) {
        word = word << Character.SIZE | text.charAt(index);
      }
      words[at++] = word;
    }
    return at;
  }

  /** Whether it is an array whose first elements are kept, as a string's are. */
  static boolean isText(Object value) {
    return value instanceof byte[] || value instanceof char[];
  }

  /** Turns the object at a position into one with a label, whose hash is the array's length. */
  private static int putElements(
      Object array, int maxChars, boolean masked, long[] words, int start) {
    int size = array instanceof byte[] bytes ? bytes.length : ((char[]) array).length;
    words[start] += Box.LABELLED - Box.OBJECT;
    if (masked) {
      return putString(Value.MASKED, Value.NO_LENGTH, maxChars, words, start + 1);
    }
    int length = Math.min(size, maxChars);
    int at = start + 1;
    words[at++] = Box.value(Box.STRING, length | (length < size ? Box.CUT : 0), size);
    for (int from = 0; from < length; from += Box.CHARS_PER_WORD) {
      long word = 0;
      for (int index = Math.min(from + Box.CHARS_PER_WORD, length) - 1; index >= from; index--) {
        word =
            word << Character.SIZE
                | (array instanceof byte[] bytes ? bytes[index] & 0xFF : ((char[]) array)[index]);
      }
      words[at++] = word;
    }
    return at;
  }

  /** What the JDK's own tracepoints show of a buffer; -1 for anything else. */
  static int lengthOf(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.length;
    }
    return value instanceof ByteBuffer buffer ? buffer.remaining() : -1;
  }

  /**
   * What they show of any other argument: in a full heap, the object itself. It calls only the
   * JDK's code.
   */
  static @Nullable Object describe(@Nullable Object value) {
    if (value instanceof InetSocketAddress address && !FullHeap.isFull()) {
      return address.getHostString() + ':' + address.getPort();
    }
    boolean named = value instanceof Duration || value instanceof Path;
    return value != null && named && value.getClass().getClassLoader() == null && !FullHeap.isFull()
        ? value.toString()
        : value;
  }

  /** For a boxed primitive, the letter of its descriptor. */
  public static int tagOf(Object value) {
    Class<?> type = value.getClass();
    if (type == Integer.class) {
      return 'I';
    } else if (type == Long.class) {
      return 'J';
    } else if (type == Boolean.class) {
      return 'Z';
    } else if (type == Character.class) {
      return 'C';
    } else if (type == Short.class || type == Byte.class) {
      return type == Short.class ? 'S' : 'B';
    } else if (type == Double.class || type == Float.class) {
      return type == Double.class ? 'D' : 'F';
    }
    return value instanceof Enum<?> || value instanceof Throwable ? Box.LABELLED : Box.OBJECT;
  }

  /** A float gives the bits of a double. */
  public static long bitsOf(Object boxed) {
    if (boxed instanceof Boolean truth) {
      return truth ? 1 : 0;
    } else if (boxed instanceof Character c) {
      return c;
    } else if (boxed instanceof Double || boxed instanceof Float) {
      return Double.doubleToRawLongBits(((Number) boxed).doubleValue());
    }
    return ((Number) boxed).longValue();
  }
}
