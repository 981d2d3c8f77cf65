package dev.borescope.internal.options.watch;

import dev.borescope.internal.model.BadInputException;
import java.util.List;

/**
 * What {@code watch --when} asks of a call. Negations are in the comparisons, so more of those
 * holding never makes it false, and a call can often be decided before all of them are known.
 */
public final class Condition {
  /** Each has a bit in an int. */
  public static final int MAX_COMPARISONS = 32;

  public static final Condition ALWAYS = new Condition(List.of(), new Group(true, 0, List.of()));

  private final List<Comparison> comparisons;
  private final Group whole;

  /** Needs all, or any, of some comparisons and some groups. */
  static final class Group {
    private final boolean needsAll;
    private final int bits;
    private final Group[] groups;

    Group(boolean needsAll, int bits, List<Group> groups) {
      this.needsAll = needsAll;
      this.bits = bits;
      this.groups = groups.toArray(new Group[0]);
    }

    /** Joins parts, taking in those that are one comparison. */
    static Group of(boolean needsAll, List<Group> parts) {
      if (parts.size() == 1) {
        return parts.get(0);
      }
      int bits = parts.stream().filter(Group::isSingle).mapToInt(part -> part.bits).sum();
      return new Group(needsAll, bits, parts.stream().filter(part -> !part.isSingle()).toList());
    }

    private boolean isSingle() {
      return groups.length == 0 && Integer.bitCount(bits) == 1;
    }

    private boolean holds(int truth) {
      if (needsAll ? (truth & bits) != bits : (truth & bits) != 0) {
        return !needsAll;
      }
      for (Group group : groups) {
        if (group.holds(truth) != needsAll) {
          return !needsAll;
        }
      }
      return needsAll;
    }
  }

  Condition(List<Comparison> comparisons, Group whole) {
    this.comparisons = List.copyOf(comparisons);
    this.whole = whole;
  }

  /** Throws {@link BadInputException} for text that is no condition. */
  public static Condition parse(String text) {
    return new ConditionParser(text).parse();
  }

  /** In the order of their bits. */
  public List<Comparison> comparisons() {
    return comparisons;
  }

  /** Takes a bit for each comparison that holds. It calls nothing in the JDK. */
  public boolean holds(int truth) {
    return whole.holds(truth);
  }
}
