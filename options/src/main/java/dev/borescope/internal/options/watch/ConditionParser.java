package dev.borescope.internal.options.watch;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import dev.borescope.internal.options.values.Durations;
import dev.borescope.internal.options.watch.Comparison.Operator;
import dev.borescope.internal.options.watch.Comparison.Step;
import dev.borescope.internal.options.watch.Condition.Group;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a condition.
 *
 * <pre>
 * any         all { "||" all }
 * all         part { "&amp;&amp;" part }
 * part        "!" part | "(" any ")" | path [ operator literal ] | literal operator path
 * path        root { "." field | "[" literal "]" }
 * </pre>
 */
final class ConditionParser {
  private static final int MAX_CHARS = 4096;
  private static final int MAX_NESTING = 32;

  private static final String NAME = "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*+";
  private static final Pattern WORD = Pattern.compile("#?" + NAME);
  private static final Pattern CLASS = Pattern.compile("[\\p{javaJavaIdentifierPart}.*]+");
  private static final Pattern KEYWORD = Pattern.compile("(true|false|null)\\b");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(-?0[xX]\\p{XDigit}[\\p{XDigit}_]*|-?\\d[\\d_]*(?:\\.\\d+)?(?:[eE][-+]?\\d{1,3})?)(\\p{L}*)");
  private static final Pattern UNIT = Pattern.compile("(ns|us|µs|μs|ms|s|min|m|h)\\b");

  private static final Map<String, Integer> ROOTS =
      Map.of(
          "this", Comparison.THIS,
          "result", Comparison.RESULT,
          "thrown", Comparison.THROWN,
          "time", Comparison.TIME);

  /** What the users of Arthas and others will type. */
  private static final Map<String, String> FOREIGN_ROOTS =
      Map.of(
          "params", "arg0",
          "args", "arg0",
          "target", "this",
          "returnObj", "result",
          "return", "result",
          "throwExp", "thrown",
          "exception", "thrown",
          "#cost", "time",
          "duration", "time");

  private record Path(String text, int root, List<Step> steps) {}

  private record Literal(@Nullable Object value, boolean isTime) {}

  private final String text;
  private final List<Comparison> comparisons = new ArrayList<>();
  private int at;
  private int nesting;

  ConditionParser(String text) {
    this.text = text;
  }

  Condition parse() {
    if (text.length() > MAX_CHARS) {
      throw new BadInputException(
          "the condition has over " + MAX_CHARS + " characters; give a shorter one");
    }
    Group whole = any(false);
    skipSpace();
    if (at < text.length()) {
      throw expected("&& or ||");
    }
    return new Condition(comparisons, whole);
  }

  /** A negation is passed down to the comparisons, and exchanges "any" and "all" on its way. */
  private Group any(boolean negated) {
    List<Group> parts = new ArrayList<>();
    do {
      parts.add(all(negated));
    } while (take("||"));
    return Group.of(negated, parts);
  }

  private Group all(boolean negated) {
    List<Group> parts = new ArrayList<>();
    do {
      parts.add(part(negated));
    } while (take("&&"));
    return Group.of(!negated, parts);
  }

  private Group part(boolean negated) {
    if (++nesting > MAX_NESTING) {
      throw new BadInputException(
          "the condition is nested over " + MAX_NESTING + " deep; give a simpler one");
    }
    Group group;
    if (take("!")) {
      group = part(!negated);
    } else if (take("(")) {
      group = any(negated);
      require(")");
    } else if (comparisons.size() == Condition.MAX_COMPARISONS) {
      throw new BadInputException(
          "the condition has over " + Condition.MAX_COMPARISONS + " comparisons; give fewer");
    } else {
      group = new Group(true, 1 << comparisons.size(), List.of());
      comparisons.add(comparison(negated));
    }
    nesting--;
    return group;
  }

  private Comparison comparison(boolean negated) {
    Literal first = literal();
    if (first != null) {
      Operator operator = operator();
      if (!operator.orders() && operator != Operator.EQUAL && operator != Operator.NOT_EQUAL) {
        throw expected("a comparison such as ==");
      }
      return checked(path(), operator.mirrored(), first, negated);
    }
    Path path = path();
    Operator operator = operator();
    Literal second =
        switch (operator) {
          case PRESENT -> new Literal(null, false);
          case INSTANCE_OF -> new Literal(require(CLASS, "a class's name"), false);
          default -> literal();
        };
    if (second == null) {
      throw expected("a number, true, false, null or \"text\" (an enum's constant is text)");
    }
    return checked(path, operator, second, negated);
  }

  private static Comparison checked(
      Path path, Operator operator, Literal literal, boolean negated) {
    Object value = literal.value;
    boolean isTime = path.root == Comparison.TIME;
    if (isTime && !(literal.isTime && operator.orders() && path.steps.isEmpty())) {
      throw new BadInputException("'time' needs < or > and a unit; write it as in time > 50ms");
    } else if (literal.isTime && !isTime) {
      throw new BadInputException(
          "only 'time' is compared with a duration; give " + path.text + " a plain number");
    } else if (operator.orders() && !(value instanceof Number)) {
      throw new BadInputException(
          "'" + operator.symbol + "' compares numbers; give " + path.text + " one, or use ==");
    } else if (operator == Operator.CONTAINS && !(value instanceof String)) {
      throw new BadInputException("'contains' looks for text in text; put it in quotes");
    }
    return new Comparison(path.text, path.root, path.steps, operator, value, negated);
  }

  private Path path() {
    skipSpace();
    int start = at;
    int root = rootOf(require(WORD, "arg0, this, result, thrown or time"));
    List<Step> steps = new ArrayList<>();
    while (true) {
      if (take("[")) {
        Literal key = literal();
        if (key == null
            || key.isTime
            || !(key.value instanceof Long || key.value instanceof String)) {
          throw expected("an index or a \"key\"");
        }
        require("]");
        steps.add(new Step("", key.value));
      } else if (take(".")) {
        String field = require(WORD, "a field's name");
        if (take("(")) {
          throw new BadInputException(
              "a condition reads fields and calls no method, such as "
                  + field
                  + "(); "
                  + insteadOf(field));
        }
        steps.add(new Step(field, null));
      } else {
        return new Path(text.substring(start, at).strip(), root, List.copyOf(steps));
      }
    }
  }

  private static String insteadOf(String method) {
    Matcher getter = Pattern.compile("(?:get|is)(\\p{Lu})(.*)").matcher(method);
    return switch (method) {
      case "equals" -> "use ==";
      case "get" -> "write [0] or [\"key\"]";
      case "isEmpty" -> "write .size == 0";
      case "contains", "startsWith", "endsWith" -> "write, for example, arg0 contains \"text\"";
      default ->
          "name the field, as in ."
              + (getter.matches()
                  ? getter.group(1).toLowerCase(Locale.ROOT) + getter.group(2)
                  : method);
    };
  }

  private static int rootOf(String word) {
    Integer root = ROOTS.get(word);
    if (root != null) {
      return root;
    } else if (word.matches("arg\\d{1,3}")) {
      return Integer.parseInt(word.substring("arg".length()));
    }
    String foreign = FOREIGN_ROOTS.get(word);
    List<String> near =
        foreign != null
            ? List.of(foreign)
            : Spelling.nearest(word, List.of("arg0", "this", "result", "thrown", "time"));
    throw new BadInputException(
        "the condition does not know '"
            + word
            + "'"
            + (near.isEmpty()
                ? "; begin with arg0, arg1, this, result, thrown or time"
                : Spelling.question(near)));
  }

  private Operator operator() {
    for (Operator operator : Operator.values()) {
      if (operator != Operator.PRESENT && take(operator.symbol)) {
        return operator;
      }
    }
    if (take("=")) {
      throw new BadInputException("the condition has a single '='; write == to compare");
    }
    return Operator.PRESENT;
  }

  /** Null if something else comes next. */
  private @Nullable Literal literal() {
    if (take("\"") || take("'")) {
      return new Literal(quoted(text.charAt(at - 1)), false);
    }
    Matcher keyword = take(KEYWORD);
    if (keyword != null) {
      return new Literal(
          keyword.group().equals("null") ? null : Boolean.valueOf(keyword.group()), false);
    }
    Matcher number = take(NUMBER);
    if (number == null) {
      return null;
    }
    String digits = number.group(1).replace("_", "");
    String suffix = number.group(2);
    Matcher unit = suffix.isEmpty() ? take(UNIT) : null;
    if (unit != null || !suffix.matches("[LlFfDd]?")) {
      return new Literal(
          Durations.parseNanos(digits + (unit == null ? suffix : unit.group())), true);
    }
    try {
      if (digits.matches("-?0[xX].*")) {
        return new Literal(Long.decode(digits), false);
      } else if (digits.matches("-?\\d+")) {
        return new Literal(new BigDecimal(digits).longValueExact(), false);
      }
      return new Literal(Double.valueOf(digits), false);
    } catch (NumberFormatException | ArithmeticException e) {
      throw new BadInputException(digits + " does not fit a long; write it with a decimal point");
    }
  }

  private String quoted(char quote) {
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == quote) {
        return value.toString();
      }
      int escape = c == '\\' && at < text.length() ? "ntr\\\"'".indexOf(text.charAt(at)) : -1;
      value.append(escape < 0 ? c : "\n\t\r\\\"'".charAt(escape));
      at += escape < 0 ? 0 : 1;
    }
    throw expected("the closing " + quote);
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private boolean take(String symbol) {
    skipSpace();
    boolean found = text.startsWith(symbol, at);
    at += found ? symbol.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern pattern) {
    skipSpace();
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private void require(String symbol) {
    if (!take(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private String require(Pattern pattern, String what) {
    Matcher matcher = take(pattern);
    if (matcher == null) {
      throw expected(what);
    }
    return matcher.group();
  }

  private BadInputException expected(String what) {
    String rest = text.substring(at, Math.min(text.length(), at + 30));
    return new BadInputException(
        "the condition needs "
            + what
            + (rest.isEmpty() ? " at its end" : " at '" + rest + "'")
            + "; one such is 'arg0.country == \"NZ\" && time > 50ms'");
  }
}
