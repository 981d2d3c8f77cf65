package dev.borescope.internal.model.stacks;

/**
 * Spells the JVM's names of primitive and array types as source does. It has no initialiser, which
 * a full heap in the target could fail for good.
 */
public final class TypeNames {
  /** In the order of their codes in a {@code newarray} instruction and in a heap dump. */
  private static final String LETTERS = "ZCFDBSIJ";

  private static final int FIRST_CODE = 4;

  private TypeNames() {}

  /** The keyword for a primitive's descriptor, such as int for I. Other text is unchanged. */
  public static String keyword(String descriptor) {
    int index = descriptor.length() == 1 ? LETTERS.indexOf(descriptor) : -1;
    return index < 0 ? descriptor : keyword(FIRST_CODE + index);
  }

  /** The keyword for a primitive's code, which is from 4 to 11. */
  public static String keyword(int code) {
    return switch (code) {
      case 4 -> "boolean";
      case 5 -> "char";
      case 6 -> "float";
      case 7 -> "double";
      case 8 -> "byte";
      case 9 -> "short";
      case 10 -> "int";
      case 11 -> "long";
      default -> throw new IllegalArgumentException("no primitive has the code " + code);
    };
  }

  /** A primitive's code, or zero for any other type. */
  public static int codeOf(String typeName) {
    for (int code = FIRST_CODE; code < FIRST_CODE + LETTERS.length(); code++) {
      if (keyword(code).equals(typeName)) {
        return code;
      }
    }
    return 0;
  }

  /** Turns {@code int} into {@code I}, and {@code a/B} into {@code La/B;}. */
  public static String descriptorOf(String elementName) {
    int code = codeOf(elementName);
    return code == 0 ? 'L' + elementName + ';' : String.valueOf(LETTERS.charAt(code - FIRST_CODE));
  }

  /** Turns {@code [La.B;} into {@code a.B[]}. The name of a class that is no array is unchanged. */
  public static String sourceName(String className) {
    int dimensions = 0;
    while (className.startsWith("[", dimensions)) {
      dimensions++;
    }
    if (dimensions == 0) {
      return className;
    }
    String element = className.substring(dimensions);
    boolean isClass = element.startsWith("L") && element.endsWith(";");
    return (isClass ? element.substring(1, element.length() - 1) : keyword(element))
        + "[]".repeat(dimensions);
  }
}
