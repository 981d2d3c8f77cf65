package dev.borescope.internal.options.watch;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.trace.TextMask;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.options.values.Shares;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What {@code watch} is asked for. The command and the agent both make it from the flags as they
 * were typed, so both refuse the same. Immutable.
 */
public final class WatchOptions {
  /** The key of the patterns. Any other is a flag without its dashes. */
  public static final String METHODS = "methods";

  /** No argument of a command can hold it. */
  private static final String SEPARATOR = "\0";

  public final MethodSelector methods;
  public final Condition condition;
  public final int count;
  public final int depth;

  /** How many elements of an array or a collection are read. */
  public final int items;

  /** How much of a string is read. */
  public final int chars;

  public final boolean withStack;
  public final boolean opensReceiver;
  public final boolean readsAfter;

  /** Whether names that no loaded class has are taken on trust. */
  public final boolean waits;

  public final @Nullable MethodSelector masked;
  public final List<TextMask> textMasks;

  /** In parts per million; zero for none. */
  public final long budget;

  private final Map<String, String> typed;

  /** A switch has any value. Throws {@link BadInputException} for a wrong one. */
  public WatchOptions(Map<String, String> typed) {
    this.typed = Map.copyOf(typed);
    Map<String, String> left = new HashMap<>(typed);
    methods = selector(String.valueOf(left.remove(METHODS)), "METHODS");
    String when = left.remove("when");
    condition = when == null ? Condition.ALWAYS : Condition.parse(when);
    count = number(left, "count", 100, 1, Integer.MAX_VALUE);
    depth = number(left, "depth", 2, 0, 10);
    items = number(left, "items", 20, 0, 10_000);
    chars = number(left, "chars", 256, 0, 20_000);
    withStack = left.remove("stack") != null;
    opensReceiver = left.remove("this") != null;
    readsAfter = left.remove("after") != null;
    waits = left.remove("wait") != null;
    String mask = left.remove("mask");
    masked = mask == null ? null : selector(mask, "--mask");
    textMasks = textMasks(left.remove("masktext"));
    String share = left.remove("budget");
    budget = share == null ? 0 : Shares.parsePercent(share);
    if (!left.isEmpty()) {
      throw new BadInputException(
          "this JVM's agent knows no --"
              + left.keySet().iterator().next()
              + "; leave it out, or restart the JVM");
    }
  }

  /** Reads what {@link #text} gave. */
  public static WatchOptions parse(String text) {
    Map<String, String> typed = new HashMap<>();
    String[] parts = text.split(SEPARATOR, -1);
    for (int index = 0; index + 1 < parts.length; index += 2) {
      typed.put(parts[index], parts[index + 1]);
    }
    return new WatchOptions(typed);
  }

  public String text() {
    StringJoiner text = new StringJoiner(SEPARATOR);
    typed.forEach((key, value) -> text.add(key).add(value));
    return text.toString();
  }

  /** Values are always shown, so a trace's way of asking for them is taken too. */
  private static MethodSelector selector(String list, String name) {
    List<String> members = members(list);
    if (members.stream().allMatch(member -> member.startsWith("!"))) {
      throw new BadInputException(name + " names no method; give one such as Cart.add");
    }
    members.replaceAll(
        member -> member.endsWith("()") ? member.substring(0, member.length() - 2) : member);
    return MethodSelector.parse(String.join(",", members));
  }

  private static List<TextMask> textMasks(@Nullable String list) {
    List<String> members = list == null ? List.of() : members(list);
    if (list != null && (members.isEmpty() || members.size() > TextMask.MAX_COUNT)) {
      throw new BadInputException(
          "--masktext takes 1 to "
              + TextMask.MAX_COUNT
              + " patterns; give a list such as sk_live_,Bearer");
    }
    return members.stream().map(TextMask::new).toList();
  }

  private static List<String> members(String list) {
    List<String> members = new ArrayList<>();
    for (String member : list.split(",", -1)) {
      if (!member.isBlank()) {
        members.add(member.strip());
      }
    }
    return members;
  }

  private static int number(Map<String, String> left, String key, int usual, int least, int most) {
    String text = left.remove(key);
    try {
      int value = text == null ? usual : Integer.parseInt(text.strip());
      if (value >= least && value <= most) {
        return value;
      }
    } catch (NumberFormatException e) {
      // Refused below, in the same words.
    }
    throw new BadInputException(
        "--" + key + " cannot be '" + text + "'; give a number from " + least + " to " + most);
  }
}
