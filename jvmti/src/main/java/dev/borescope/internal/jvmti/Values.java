package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between what crosses the bridge and what the API shows. */
final class Values {
  private Values() {}

  /** An unmodifiable view of an array whose elements the JVM promises to be of that type. */
  @SuppressWarnings("unchecked")
  static <T> List<T> list(Object array) {
    return (List<T>) Collections.unmodifiableList(Arrays.asList((Object[]) array));
  }

  /** A private copy for C, of checked type and with no null. */
  static Object[] array(Collection<?> elements, Class<?> type) {
    Object[] array = elements.toArray().clone();
    for (Object element : array) {
      requireNonNull(type.cast(element));
    }
    return array;
  }

  /** The constants whose bits are set, the first constant having the lowest bit. */
  static <E extends Enum<E>> Set<E> flags(Class<E> type, long bits) {
    Set<E> flags = EnumSet.noneOf(type);
    for (E flag : EnumSet.allOf(type)) {
      if ((bits & 1) != 0) {
        flags.add(flag);
      }
      bits >>>= 1;
    }
    return Collections.unmodifiableSet(flags);
  }

  /** Boxes the contents of a {@code jvalue}, given the first letter of its descriptor. */
  static @Nullable Object box(char kind, long bits, @Nullable Object reference) {
    return switch (kind) {
      case 'Z' -> (byte) bits != 0;
      case 'B' -> (byte) bits;
      case 'C' -> (char) bits;
      case 'S' -> (short) bits;
      case 'I' -> (int) bits;
      case 'J' -> bits;
      case 'F' -> Float.intBitsToFloat((int) bits);
      case 'D' -> Double.longBitsToDouble(bits);
      default -> reference;
    };
  }

  /** The contents of a {@code jvalue} for a box that {@link Descriptors#check} has passed. */
  static long bits(@Nullable Object box) {
    if (box instanceof Boolean truth) {
      return truth ? 1 : 0;
    } else if (box instanceof Character letter) {
      return letter;
    } else if (box instanceof Float number) {
      return Float.floatToRawIntBits(number);
    } else if (box instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    }
    return box instanceof Number number ? number.longValue() : 0;
  }
}
