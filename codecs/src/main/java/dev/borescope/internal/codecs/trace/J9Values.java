package dev.borescope.internal.codecs.trace;

import dev.borescope.internal.model.stacks.TypeNames;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** The text that J9's method trace gives to values. An identity hash stands in for an address. */
final class J9Values {
  private static final int MAX_LENGTH = 1024;

  private J9Values() {}

  static String list(List<Value> values, boolean cut) {
    StringBuilder text = new StringBuilder();
    for (Value value : values) {
      text.append(text.isEmpty() ? "" : ",").append(of(value));
    }
    if (cut || text.length() > MAX_LENGTH) {
      text.setLength(Math.min(text.length(), MAX_LENGTH - 3));
      text.append("...");
    }
    return text.toString();
  }

  static String quoted(Value string) {
    return '"' + string.text() + (string.cut() ? "\"..." : "\"");
  }

  private static String of(Value value) {
    if (value.tag() == Box.NULL) {
      return "null";
    } else if (value.tag() == Box.STRING) {
      boolean addressOnly = value.cut() && "".equals(value.text());
      return "(String)" + address(value) + (addressOnly ? "" : " - " + quoted(value));
    } else if (!value.className().isEmpty()) {
      return value.className().replace('.', '/')
          + address(value)
          + (value.hasElements() ? " - " + value.elements() : "");
    } else if (value.tag() == 'Z') {
      return value.source();
    }
    String type = '(' + TypeNames.keyword(String.valueOf((char) value.tag())) + ')';
    return type + (value.isFloating() ? decimal(value.asDouble()) : Long.toString(value.bits()));
  }

  private static String address(Value value) {
    String hex = Integer.toHexString(value.hash()).toUpperCase(Locale.ROOT);
    return '@' + "0".repeat(16 - hex.length()) + hex;
  }

  private static String decimal(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value).setScale(6, RoundingMode.HALF_EVEN).toPlainString()
        : Double.toString(value);
  }
}
