package dev.borescope.internal.model.stacks;

import java.util.Locale;
import java.util.regex.Pattern;

/** Turns names as a target holds them into names that people read and that agree between runs. */
public final class DisplayNames {
  /** Apart, since an agent that meets no hidden class need not load regular expressions. */
  private static final class Hidden {
    /** A hidden class ends in its address, and before JDK 21 a lambda's has a serial number too. */
    static final Pattern SUFFIX =
        Pattern.compile("(?:(?<=\\$\\$Lambda)\\$\\d++)?[+./]0x\\p{XDigit}{8,16}$");
  }

  private DisplayNames() {}

  public static Method of(Method raw) {
    if (raw.className().isEmpty()) {
      return new Method("", Demangler.demangle(raw.name()), raw.descriptor(), raw.file());
    }
    String className = ofClass(raw.className()).replace('/', '.');
    return new Method(className, raw.name(), raw.descriptor(), raw.file());
  }

  /** Drops what differs between runs from the name of a hidden class. Other text is unchanged. */
  public static String ofClass(String name) {
    return name.contains("0x") ? Hidden.SUFFIX.matcher(name).replaceFirst("") : name;
  }

  /** Spells out each {@linkplain #isInvisible invisible} character, as Java source would. */
  public static String escaped(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); ) {
      int codePoint = text.codePointAt(at);
      if (isInvisible(codePoint)) {
        for (char unit : Character.toChars(codePoint)) {
          out.append(String.format(Locale.ROOT, "\\u%04x", (int) unit));
        }
      } else {
        out.appendCodePoint(codePoint);
      }
      at += Character.charCount(codePoint);
    }
    return out.toString();
  }

  /** Whether a character could move the cursor, reorder a line or hide in it. */
  public static boolean isInvisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> false;
    };
  }
}
