package dev.borescope.internal.recording.box;

import dev.borescope.internal.model.stacks.TypeNames;
import org.jspecify.annotations.Nullable;

/**
 * An argument or result, as a probe saw it.
 *
 * @param tag as {@link Box} has them
 * @param bits a number's, where a float's are a double's; or an array's length
 * @param className with dots; empty for a primitive, a string and null
 * @param hash the identity hash, which stands in for J9's address
 * @param text a string, an enum constant's name, a throwable's message or an array's first elements
 * @param cut whether the text went on
 */
public record Value(
    int tag, long bits, String className, int hash, @Nullable String text, boolean cut) {
  /** What stands for a masked value. */
  public static final String MASKED = "***";

  /** The length of a masked array, which would tell that of a password. */
  public static final int NO_LENGTH = -1;

  static Value primitive(int tag, long bits) {
    return new Value(tag, bits, "", 0, null, false);
  }

  public boolean isNumber() {
    return tag > Box.LABELLED;
  }

  public boolean isFloating() {
    return tag == 'F' || tag == 'D';
  }

  public double asDouble() {
    return isFloating() ? Double.longBitsToDouble(bits) : (double) bits;
  }

  /** What {@code %p} and {@code %d} take. */
  public long asLong() {
    return isFloating() ? (long) asDouble() : isNumber() ? bits : Integer.toUnsignedLong(hash);
  }

  /** What {@code %s} takes. */
  public String asText() {
    if (tag == Box.STRING) {
      return text + (cut ? "..." : "");
    }
    boolean hasPackage = !isNumber() && !className.startsWith("[");
    return (hasPackage ? className.substring(0, className.lastIndexOf('.') + 1) : "") + source();
  }

  /** As near to Java source as it can be, for people. */
  public String source() {
    String quoted = '"' + text + (cut ? "\"..." : "\"");
    return switch (tag) {
      case Box.NULL -> "null";
      case Box.STRING -> cut && "".equals(text) ? "String@" + Integer.toHexString(hash) : quoted;
      case Box.OBJECT -> simpleName() + '@' + Integer.toHexString(hash);
      case Box.LABELLED ->
          hasElements()
              ? simpleName().replace("[]", bits == NO_LENGTH ? "[]" : "[" + bits + "]")
                  + '('
                  + elements()
                  + ')'
              : simpleName() + '(' + (text == null ? "" : quoted) + ')';
      case 'Z' -> String.valueOf(bits != 0);
      case 'C' -> "'" + (char) bits + "'";
      case 'F' -> Float.toString((float) asDouble());
      case 'D' -> Double.toString(asDouble());
      default -> Long.toString(bits);
    };
  }

  /** Whether it is an array whose first elements were kept. */
  public boolean hasElements() {
    return tag == Box.LABELLED && className.startsWith("[");
  }

  /** Those, in quotes. A control character, a backslash and a byte that is not ASCII are in hex. */
  public String elements() {
    StringBuilder quoted = new StringBuilder("\"");
    for (char element : String.valueOf(text).toCharArray()) {
      if (element < ' ' || element == '\\' || (element > '~' && className.equals("[B"))) {
        quoted.append(element < 16 ? "\\x0" : "\\x").append(Integer.toHexString(element));
      } else {
        quoted.append(element);
      }
    }
    return quoted.append(cut ? "\"..." : "\"").toString();
  }

  /** The class without its package, and an array's as source has it. */
  private String simpleName() {
    String name = TypeNames.sourceName(className);
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
