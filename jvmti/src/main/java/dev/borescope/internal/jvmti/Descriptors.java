package dev.borescope.internal.jvmti;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads type descriptors, and checks values against them. */
final class Descriptors {
  private Descriptors() {}

  /** The first letter of a descriptor, with {@code L} for arrays too. */
  static char kind(String descriptor) {
    return descriptor.charAt(0) == '[' ? 'L' : descriptor.charAt(0);
  }

  /** The descriptors of a method's parameters, then that of its result. */
  static List<String> split(String method) {
    List<String> types = new ArrayList<>();
    for (int start = 1, end; start < method.length(); start = end) {
      if (method.charAt(start) == ')') {
        start++;
      }
      end = start;
      while (method.charAt(end) == '[') {
        end++;
      }
      end = method.charAt(end) == 'L' ? method.indexOf(';', end) + 1 : end + 1;
      types.add(method.substring(start, end));
    }
    return List.copyOf(types);
  }

  /**
   * Throws unless a value fits a type as {@code context} sees it. HotSpot compares only the names
   * of classes, and a namesake from another loader would corrupt the heap.
   */
  static void check(String descriptor, Class<?> context, @Nullable Object value) {
    boolean fits =
        switch (kind(descriptor)) {
          case 'V' -> value == null;
          case 'Z' -> value instanceof Boolean;
          case 'B' -> value instanceof Byte;
          case 'C' -> value instanceof Character;
          case 'S' -> value instanceof Short;
          case 'I' -> value instanceof Integer;
          case 'J' -> value instanceof Long;
          case 'F' -> value instanceof Float;
          case 'D' -> value instanceof Double;
          default -> value == null || isInstance(descriptor, context, value);
        };
    if (!fits) {
      String actual = value == null ? "null" : "a " + value.getClass().getTypeName();
      throw new JvmtiException(
          JvmtiError.TYPE_MISMATCH, actual + " does not fit the type " + descriptor);
    }
  }

  private static boolean isInstance(String descriptor, Class<?> context, Object value) {
    String name =
        descriptor.charAt(0) == 'L' ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    try {
      return Class.forName(name.replace('/', '.'), false, context.getClassLoader())
          .isInstance(value);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
