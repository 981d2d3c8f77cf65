package dev.borescope.internal.recording.filter;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.options.values.Wildcard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which part of some recordings a user wants. A pattern is any part of a name, in any letter case,
 * and a star in it stands for any text.
 *
 * @param threads if there are any, a thread must match one
 * @param included if there are any, a stack must have a frame that matches one
 * @param excluded a stack must have no frame that matches any
 * @param where of those with one key, a sample must fit one
 * @param by the key to sum by, which drops nothing
 */
public record Filter(
    List<String> threads,
    @Nullable Time from,
    @Nullable Time to,
    List<String> included,
    List<String> excluded,
    List<Where> where,
    @Nullable String by) {

  public boolean keepsAll() {
    return where.isEmpty() && hasOnlyLabels();
  }

  boolean hasOnlyLabels() {
    return threads.isEmpty() && included.isEmpty() && excluded.isEmpty() && !hasRange();
  }

  /** For the profiles that files are read into, since labels must be tested before any is lost. */
  public LabelQuery query(boolean keepsEveryValue) {
    Map<String, Predicate<String>> tests = new HashMap<>();
    where.forEach(it -> tests.merge(it.key(), it::fits, Predicate::or));
    return new LabelQuery(tests, by, keepsEveryValue);
  }

  public boolean hasRange() {
    return from != null || to != null;
  }

  /** The range of time to keep, given the time that the recordings cover. */
  public Period rangeWithin(Period whole) {
    Period range =
        new Period(
            from == null ? Long.MIN_VALUE : from.within(whole),
            to == null ? Long.MAX_VALUE : to.within(whole));
    if (range.from() >= range.to()) {
      throw new BadInputException("--from " + from + " is not before --to " + to + "; swap them");
    }
    return range;
  }

  /**
   * Lets {@code com/shop/*} and {@code Cart::add} name Java methods, whose frames have dots. Native
   * frames have '::' and '/' of their own, so a pattern that fits one of these stays as it is.
   *
   * @param ambiguous is told, in one line, of each that would fit other frames with dots
   */
  public Filter spelledFor(StackTree stacks, Consumer<String> ambiguous) {
    return new Filter(
        threads,
        from,
        to,
        included.stream().map(it -> spelled(it, stacks, ambiguous)).toList(),
        excluded.stream().map(it -> spelled(it, stacks, ambiguous)).toList(),
        where,
        by);
  }

  private static String spelled(String pattern, StackTree stacks, Consumer<String> ambiguous) {
    String dotted = MethodPattern.dotted(pattern);
    // A bare '::' asks for C++ frames, where '.' would take every Java frame.
    if (dotted.equals(pattern) || pattern.chars().noneMatch(Character::isLetterOrDigit)) {
      return pattern;
    }
    List<String> names = stacks.frames().stream().map(it -> it.method().qualifiedName()).toList();
    if (names.stream().noneMatch(name -> Wildcard.isIn(pattern, name))) {
      return dotted;
    }
    if (names.stream()
        .anyMatch(name -> Wildcard.isIn(dotted, name) && !Wildcard.isIn(pattern, name))) {
      ambiguous.accept(
          "'"
              + pattern
              + "' is taken to mean native frames; for Java methods write '"
              + dotted
              + "'");
    }
    return pattern;
  }

  boolean keepsThread(String name) {
    return threads.isEmpty() || anyMatches(threads, name);
  }

  static boolean anyMatches(List<String> patterns, String name) {
    for (String pattern : patterns) {
      if (Wildcard.isIn(pattern, name)) {
        return true;
      }
    }
    return false;
  }

  /** As on the command line. */
  @Override
  public String toString() {
    List<String> words = new ArrayList<>();
    threads.forEach(pattern -> words.add("--thread " + pattern));
    if (from != null) {
      words.add("--from " + from);
    }
    if (to != null) {
      words.add("--to " + to);
    }
    included.forEach(pattern -> words.add("--include " + pattern));
    excluded.forEach(pattern -> words.add("--exclude " + pattern));
    where.forEach(condition -> words.add("--where " + condition));
    return String.join(" ", words);
  }
}
