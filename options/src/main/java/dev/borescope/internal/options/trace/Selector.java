package dev.borescope.internal.options.trace;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One tracepoint specification, such as {@code all}, {@code mt.3-9} or {@code io{socket}}. */
public final class Selector {
  private static final String EXAMPLE = "give one such as mt, mt.3-9, io{socket} or all{level3}";
  private static final int MAX_NUMBER = 16_000;
  private static final List<String> TYPES = List.of("entry", "exit", "event", "exception", "mem");

  private final String component;

  /** Null unless the component is one of J9's. */
  private final J9Catalogue.@Nullable Component j9;

  /** As it was typed, for messages. */
  private final String text;

  private int first;
  private int last = MAX_NUMBER;
  private int level = Integer.MAX_VALUE;

  /** A group or a type, in lower case; empty for any. */
  private String filter = "";

  private Selector(String component, String text) {
    if (component.startsWith("!")) {
      throw Syntax.wrong(
          component, "is not first in its list", "switch it off in an option of its own");
    }
    if (!isName(component)) {
      throw Syntax.wrong(component, "is not a component's name", EXAMPLE);
    }
    this.component = Syntax.lowerCase(component);
    this.text = text;
    j9 = Tracepoints.isOfJ9(this.component) ? J9Catalogue.named(this.component) : null;
  }

  /** Several specifications come of one with a list in it, such as {@code io{open,connect}}. */
  public static List<Selector> parse(String text) {
    int open = text.indexOf('{') < 0 ? text.indexOf('(') : text.indexOf('{');
    if (open < 0) {
      return List.of(numbered(text));
    }
    if (!text.endsWith(text.charAt(open) == '{' ? "}" : ")")) {
      throw Syntax.wrong(text, "goes on after its bracket", EXAMPLE);
    }
    String name = text.substring(0, open).strip();
    List<Selector> selectors = new ArrayList<>();
    for (String part : Syntax.split(text.substring(open + 1, text.length() - 1))) {
      selectors.add(name.equalsIgnoreCase("tpnid") ? numbered(part) : filtered(name, part));
    }
    return selectors;
  }

  static Selector numbered(String text) {
    int dot = text.indexOf('.');
    Selector selector = new Selector(dot < 0 ? text : text.substring(0, dot), text);
    if (dot >= 0) {
      int dash = text.indexOf('-', dot);
      int from =
          Syntax.number(text.substring(dot + 1, dash < 0 ? text.length() : dash), 0, MAX_NUMBER);
      int to = dash < 0 ? from : Syntax.number(text.substring(dash + 1), 0, MAX_NUMBER);
      selector.last = Math.max(from, to);
      selector.first = selector.last;
      if (!selector.namesMethodTrace()) {
        selector.requireBuiltIn(text, "is past the component's last tracepoint");
      }
      selector.first = Math.min(from, to);
    }
    return selector;
  }

  static Selector filtered(String component, String filter) {
    Selector selector = new Selector(component, component + '{' + filter + '}');
    String name = Syntax.lowerCase(filter);
    int digit =
        name.startsWith("level") ? "level".length() : name.startsWith("l") ? 1 : name.length();
    if (digit < name.length() && Character.isDigit(name.charAt(digit))) {
      selector.level = Syntax.number(name.substring(digit), 0, 9);
    } else if (name.isEmpty()) {
      throw Syntax.wrong(component + "{}", "names no level, type or group", EXAMPLE);
    } else {
      selector.filter = name;
      if (!TYPES.contains(name)) {
        if (selector.application() != null) {
          throw Syntax.wrong(
              component, "is not a built-in component, so it has no groups", EXAMPLE);
        }
        selector.requireBuiltIn(filter, "is not a level, type or group of " + component);
      }
    }
    return selector;
  }

  /** Whether an application could give its component this name. */
  public static boolean isName(String name) {
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '_' || c == '-')) {
        return false;
      }
    }
    return !name.isEmpty() && name.length() <= 64;
  }

  public boolean selects(Declaration point) {
    if (j9 == null) {
      return (component.equals("all") || component.equalsIgnoreCase(point.component()))
          && (fits(point, point.number()) || isInGroupOfJ9(point));
    }
    boolean hasRow = false;
    for (J9Catalogue.Row row : j9.rows) {
      if (row.isOf(point)) {
        hasRow = true;
        if (selects(row)) {
          return true;
        }
      }
    }
    return j9.covers(point)
        && !isNumbered()
        && (hasRow ? point.isIn(filter) && !filter.isEmpty() : fits(point, point.number()));
  }

  /** Says what this would be expected to select and does not. Null if there is no such thing. */
  public @Nullable String warning() {
    if (j9 != null && isNumbered()) {
      return warningOfNumbers(j9.rows);
    }
    if (application() != null) {
      return null;
    }
    boolean wantsCompiled = false;
    for (Declaration point : Tracepoints.all()) {
      if (selects(point)) {
        if (point.canFire()) {
          return null;
        }
        wantsCompiled |= point.isIn("compiledmethods");
      }
    }
    return "'"
        + text
        + "' selects nothing on HotSpot; "
        + (wantsCompiled
            ? "compiled code fires mt{bytecodeMethods} too."
            : "'borescope tracepoints' lists what there is.");
  }

  private @Nullable String warningOfNumbers(List<J9Catalogue.Row> rows) {
    J9Catalogue.Row nearest = null;
    Set<String> found = new LinkedHashSet<>();
    BitSet missing = new BitSet();
    missing.set(first, last + 1);
    for (J9Catalogue.Row row : rows) {
      missing.clear(row.first().number(), row.last() + 1);
      if (selects(row)) {
        found.add(row.id());
      }
      nearest = nearest == null || distanceTo(row) < distanceTo(nearest) ? row : nearest;
    }
    if (!found.isEmpty()) {
      return missing.isEmpty()
          ? null
          : "Of '"
              + text
              + "', HotSpot has a counterpart only for "
              + String.join(", ", found)
              + '.';
    }
    String advice =
        nearest == null
            ? "'borescope tracepoints' lists what there is."
            : "the nearest that has one is "
                + nearest.id()
                + ", \""
                + nearest.counterpart().text()
                + "\".";
    return "'" + text + "' has no counterpart on HotSpot; " + advice;
  }

  private int distanceTo(J9Catalogue.Row row) {
    return Math.max(row.first().number() - last, first - row.last());
  }

  private boolean selects(J9Catalogue.Row row) {
    boolean hasExits = row.last() > row.first().number();
    return fits(row.first(), row.last()) || (hasExits && filter.equals("exit"));
  }

  /** Takes the last number that the declaration stands for. */
  private boolean fits(Declaration point, int lastNumber) {
    return lastNumber >= first
        && point.number() <= last
        && point.level() <= level
        && passesFilter(point);
  }

  /** J9's groups go with {@code all} too, as in {@code group{j9sock,snap}}. */
  private boolean isInGroupOfJ9(Declaration point) {
    if (component.equals("all") && !filter.isEmpty() && !TYPES.contains(filter)) {
      for (J9Catalogue.Row row : J9Catalogue.rows()) {
        if (row.first().isIn(filter) && row.isOf(point)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isNumbered() {
    return first > 0 || last < MAX_NUMBER;
  }

  boolean namesMethodTrace() {
    return component.equals("mt");
  }

  /** The component in lower case, if it is one that the application has to register. */
  public @Nullable String application() {
    return Tracepoints.isReserved(component) ? null : component;
  }

  /** J9 has far more than can be known here, so its components only get a {@link #warning}. */
  private void requireBuiltIn(String text, String fault) {
    for (Declaration point : Tracepoints.all()) {
      if (j9 != null || application() != null || selects(point)) {
        return;
      }
    }
    throw Syntax.wrong(text, fault, "the option 'help' lists the tracepoints");
  }

  private boolean passesFilter(Declaration point) {
    return switch (filter) {
      case "" -> true;
      case "entry" -> point.isEntry();
      case "exit" -> point.isExit();
      case "event" -> point.type() == Declaration.EVENT;
      case "exception" -> point.isExceptional();
      case "mem" -> point.type() == Declaration.MEMORY || point.isIn(filter);
      default -> point.isIn(filter);
    };
  }
}
