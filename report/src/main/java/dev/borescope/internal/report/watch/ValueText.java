package dev.borescope.internal.report.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.Snapshot.Chars;
import dev.borescope.internal.model.watch.Snapshot.Constant;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Instance;
import dev.borescope.internal.model.watch.Snapshot.Primitive;
import dev.borescope.internal.model.watch.Snapshot.Shape;
import dev.borescope.internal.report.text.Text;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Writes a value for people: on one line if it fits, and else a member to a line. */
final class ValueText {
  private static final int WIDTH = 100;
  private static final String INDENT = "  ";

  /** Of bytes that are not text. JSON has all that were read. */
  private static final int HEX_BYTES = 32;

  private ValueText() {}

  /** Appends a label and the value, and ends the line. Nothing in it can move the cursor. */
  static void append(String indent, String label, Snapshot value, StringBuilder out) {
    String line = indent + label + oneLine(value);
    if (line.length() <= WIDTH || !(value instanceof Instance object) || !opens(object)) {
      out.append(Text.printable(line)).append('\n');
      return;
    }
    String inner = indent + INDENT;
    out.append(Text.printable(indent + label + opening(object))).append('\n');
    fieldsOf(object).forEach((name, field) -> append(inner, name + " = ", field, out));
    List<Snapshot> items = object.items();
    if (object.shape() == Shape.MAP) {
      for (int index = 0; index < items.size(); index += 2) {
        append(inner, oneLine(items.get(index)) + ": ", items.get(index + 1), out);
      }
    } else if (items.stream().allMatch(Primitive.class::isInstance)) {
      appendFilled(inner, items, out);
    } else {
      items.forEach(item -> append(inner, "", item, out));
    }
    if (object.extent() == Extent.CUT) {
      out.append(inner).append(rest(object)).append('\n');
    }
    out.append(indent).append(closing(object)).append('\n');
  }

  /** Without its package. */
  static String simpleName(String type) {
    String name = DisplayNames.ofClass(type);
    return name.substring(name.lastIndexOf('.') + 1);
  }

  static String primitive(Primitive value) {
    return switch (value.type()) {
      case 'Z' -> Boolean.toString(value.bits() != 0);
      case 'C' -> String.valueOf((char) value.bits());
      case 'F' -> Float.toString((float) Double.longBitsToDouble(value.bits()));
      case 'D' -> Double.toString(Double.longBitsToDouble(value.bits()));
      default -> Long.toString(value.bits());
    };
  }

  private static String oneLine(Snapshot value) {
    if (value instanceof Primitive number) {
      return number.type() == 'C' ? quoted(primitive(number), '\'') : primitive(number);
    } else if (value instanceof Chars chars) {
      return chars(chars);
    } else if (value instanceof Constant constant) {
      return constant.type().equals("java.lang.Class")
          ? constant.name() + ".class"
          : simpleName(constant.type()) + '.' + constant.name();
    } else if (value instanceof Instance object) {
      return instance(object);
    }
    return value == Snapshot.Plain.NULL ? "null" : "***";
  }

  private static String instance(Instance object) {
    String worded = JdkValues.textOf(object);
    if (worded != null) {
      return worded;
    } else if (object.extent() == Extent.CYCLE) {
      return identity(object) + " (cycle)";
    } else if (object.extent() == Extent.CLOSED) {
      return object.shape() == Shape.OBJECT
          ? identity(object)
          : opening(object) + (object.size() == 0 ? "" : "...") + closing(object);
    }
    StringJoiner members = new StringJoiner(", ", opening(object), closing(object));
    fieldsOf(object).forEach((name, field) -> members.add(name + " = " + oneLine(field)));
    List<Snapshot> items = object.items();
    for (int index = 0; index < items.size(); index++) {
      members.add(
          object.shape() == Shape.MAP
              ? oneLine(items.get(index++)) + ": " + oneLine(items.get(index))
              : oneLine(items.get(index)));
    }
    return (object.extent() == Extent.CUT ? members.add(rest(object)) : members).toString();
  }

  /** A throwable with no cause need not say so. */
  private static Map<String, Snapshot> fieldsOf(Instance object) {
    Map<String, Snapshot> fields = new LinkedHashMap<>(object.fields());
    if (fields.keySet().stream().limit(2).toList().equals(List.of("message", "cause"))) {
      fields.remove("cause", Snapshot.Plain.NULL);
    }
    return fields;
  }

  private static boolean opens(Instance object) {
    return !(object.fields().isEmpty() && object.items().isEmpty())
        && JdkValues.textOf(object) == null;
  }

  private static String identity(Instance object) {
    return simpleName(object.type()) + '@' + Integer.toHexString(object.identity());
  }

  /** The JDK's hidden classes of collections are named for what they are to a user. */
  private static String opening(Instance object) {
    if (object.shape() == Shape.OBJECT) {
      return simpleName(object.type()) + " {";
    }
    String name =
        simpleName(object.type())
            .replaceFirst("^ImmutableCollections\\$(List|Set|Map)(?:N|\\d+)$", "$1")
            .replaceFirst("^Collections\\$", "");
    String sized =
        name.endsWith("[]")
            ? name.replaceFirst("\\[]", "[" + object.size() + "]")
            : object.size() == Snapshot.NO_SIZE ? name : name + '(' + object.size() + ')';
    return sized + (object.shape() == Shape.MAP ? " {" : " [");
  }

  private static String closing(Instance object) {
    return object.shape() == Shape.SEQUENCE ? "]" : "}";
  }

  private static String rest(Instance object) {
    long left = object.size() - object.items().size() / (object.shape() == Shape.MAP ? 2 : 1);
    return left > 0 ? String.format(Locale.ROOT, "... %,d more", left) : "...";
  }

  private static void appendFilled(String indent, List<Snapshot> items, StringBuilder out) {
    StringBuilder line = new StringBuilder();
    for (int index = 0; index < items.size(); index++) {
      boolean isLast = index == items.size() - 1;
      line.append(line.isEmpty() ? "" : " ")
          .append(oneLine(items.get(index)))
          .append(isLast ? "" : ",");
      if (isLast
          || indent.length() + line.length() + oneLine(items.get(index + 1)).length() + 2 > WIDTH) {
        out.append(indent).append(Text.printable(line.toString())).append('\n');
        line.setLength(0);
      }
    }
  }

  private static String chars(Chars value) {
    String start = value.start();
    boolean isCut = start.length() < value.size();
    if (!value.type().endsWith("[]")) {
      return (value.type().equals("java.lang.String") ? "" : simpleName(value.type()) + ' ')
          + quoted(start, '"')
          + (isCut ? String.format(Locale.ROOT, "... (%,d chars)", value.size()) : "");
    }
    String head = value.type().replace("[]", "[" + value.size() + "] ");
    if (value.type().equals("byte[]") && !start.matches("[ -~\r\n\t]*")) {
      byte[] bytes = start.getBytes(ISO_8859_1);
      int shown = Math.min(bytes.length, HEX_BYTES);
      return head
          + "0x"
          + HexFormat.of().formatHex(bytes, 0, shown)
          + (shown < value.size() ? "..." : "");
    }
    return head + quoted(start, '"') + (isCut ? "..." : "");
  }

  private static String quoted(String text, char quote) {
    return quote
        + text.replace("\\", "\\\\")
            .replace(String.valueOf(quote), "\\" + quote)
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t")
        + quote;
  }
}
