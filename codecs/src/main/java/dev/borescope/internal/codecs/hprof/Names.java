package dev.borescope.internal.codecs.hprof;

import dev.borescope.internal.model.stacks.TypeNames;

/** Makes names from a target safe for the text format, which has no escapes. */
public final class Names {
  private static final int OBJECT_TYPE_CODE = 2;

  private Names() {}

  /** For a name that parsers end at a space, a parenthesis or a colon. */
  public static String word(String name) {
    char[] chars = line(name).toCharArray();
    for (int index = 0; index < chars.length; index++) {
      char c = chars[index];
      if (c == '(' || c == ')' || c == ':' || Character.isSpaceChar(c)) {
        chars[index] = '_';
      }
    }
    return new String(chars);
  }

  /** For a name that only has to stay on its line, and leave a terminal alone. */
  static String line(String name) {
    char[] chars = name.toCharArray();
    for (int index = 0; index < chars.length; index++) {
      char c = chars[index];
      if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
        chars[index] = '?';
      }
    }
    return new String(chars);
  }

  /** Turns {@code [Ljava/lang/String;} into {@code java.lang.String[]}. */
  public static String sourceName(String internalName) {
    return TypeNames.sourceName(internalName).replace('/', '.');
  }

  /** Turns what {@link Class#getName} gives into {@code Ljava/lang/Object;}. */
  public static String descriptor(String className) {
    String internal = word(className).replace('.', '/');
    return internal.startsWith("[") ? internal : 'L' + internal + ';';
  }

  /** The binary format's code for the elements of an array class; zero for another class. */
  static int elementType(String sourceName) {
    if (!sourceName.endsWith("[]")) {
      return 0;
    }
    int code = TypeNames.codeOf(sourceName.substring(0, sourceName.length() - "[]".length()));
    return code != 0 ? code : OBJECT_TYPE_CODE;
  }
}
