package dev.borescope.internal.options;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.values.MethodPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The syntax of the text after {@code -agentpath:libborescope.so=}, which the command writes and
 * the agent reads. Commas separate options; {@code %,} is a comma, {@code %%} a percent sign, and
 * there are {@link Placeholders}. No option starts with a digit, so a comma before one is a decimal
 * comma.
 */
public final class AgentArguments {
  private AgentArguments() {}

  /** Returns a value written so that {@link #split} gives it back unchanged. */
  public static String escape(String value) {
    return value.replace("%", "%%").replace(",", "%,");
  }

  /**
   * Returns the path in the value of {@code agent=}, which is {@code JAR} or {@code JAR=OPTIONS}.
   */
  public static String jarOf(String value) {
    int suffix = value.indexOf(".jar=");
    return suffix < 0 ? value : value.substring(0, suffix + ".jar".length());
  }

  /** Returns the options with their escapes resolved and placeholders marked, but no blank ones. */
  public static List<String> split(String text) {
    List<String> options = new ArrayList<>();
    StringBuilder option = new StringBuilder();
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ',';
      char next = at + 1 < text.length() ? text.charAt(at + 1) : '\0';
      if (c == '%' && (next == '%' || next == ',')) {
        option.append(next);
        at++;
      } else if (c == '%' && Placeholders.isLetter(next)) {
        option.append(Placeholders.MARK).append(next);
        at++;
      } else if (c != ',' || Character.isDigit(next)) {
        option.append(c);
      } else {
        if (!option.toString().isBlank()) {
          options.add(option.toString());
        }
        option.setLength(0);
      }
    }
    return options;
  }

  /** The values that the text gives each option, in order. A switch has one that is empty. */
  static Map<Option, List<String>> parse(String text, long pid) {
    Map<Option, List<String>> values = new HashMap<>();
    Option option = null;
    for (String marked : split(TraceArguments.escape(text))) {
      int equals = marked.indexOf('=');
      String name =
          Placeholders.fillPidAlone(equals < 0 ? marked : marked.substring(0, equals), pid).strip();
      String value = equals < 0 ? "" : marked.substring(equals + 1);
      if (option != null
          && (option.type == Option.Type.METHODS || option.type == Option.Type.PACKAGES)
          && equals < 0
          && looksLikeMethods(name)) {
        value = name;
      } else {
        option = checked(name, value);
      }
      if (option.type == Option.Type.TRACE && value.startsWith("{") && value.endsWith("}")) {
        value = value.substring(1, value.length() - 1);
      }
      List<String> earlier = values.getOrDefault(option, new ArrayList<>());
      earlier.add(option.type.hasPlaceholders() ? value : Placeholders.fillPidAlone(value, pid));
      values.put(option, earlier);
    }
    return values;
  }

  /**
   * Tells the rest of a list of methods or packages from the next option, so its commas need no
   * escape.
   */
  private static boolean looksLikeMethods(String text) {
    Option option = Option.named(text);
    if (option != null && !needsValue(option) && option.type != Option.Type.ALONE) {
      return false;
    }
    boolean mixedCase =
        !text.equals(text.toLowerCase(Locale.ROOT)) && !text.equals(text.toUpperCase(Locale.ROOT));
    return mixedCase || MethodPattern.dotted(text).contains(".") || text.contains("*");
  }

  private static boolean needsValue(Option option) {
    return !option.type.isSwitch() && option.type != Option.Type.TRACE;
  }

  private static Option checked(String name, String value) {
    Option option = Option.named(name);
    if (option == null) {
      StringJoiner names = new StringJoiner(", ");
      for (Option known : Option.values()) {
        if (!known.flag().isEmpty()) {
          names.add(known.agentName() + (known.type.isSwitch() ? "" : '=' + known.type.label));
        }
      }
      throw new BadInputException("unknown agent option '" + name + "'; use " + names);
    }
    String subject = "the agent option '" + name + "' ";
    // On its own it never gets here: a dormant agent runs no Java.
    if (option.type == Option.Type.ALONE) {
      throw new BadInputException(subject + "stands alone; give the others to 'borescope attach'");
    }
    if (needsValue(option) && value.isBlank()) {
      throw new BadInputException(subject + "needs a value after '='");
    }
    if (option.type.isSwitch() && option.type != Option.Type.SAMPLER && !value.isBlank()) {
      throw new BadInputException(subject + "takes no value");
    }
    return option;
  }
}
