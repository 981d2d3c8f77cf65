package dev.borescope.internal.report.places;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.RequestLabels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Some of a profile, for splitting up by method, line, label or thread. */
public final class Amounts {
  /** A caller or callee with less of an amount is not named. */
  public static final double NOTABLE_SHARE = 0.3;

  /** The name of the whole, and of the largest group of nothing. */
  private static final String UNNAMED = "";

  public record Part(
      int stack, String thread, String label, long value, long count, LabelSet labels) {
    public Part(int stack, String thread, String label, long value, long count) {
      this(stack, thread, label, value, count, LabelSet.EMPTY);
    }

    /** A profile's row, with other amounts. */
    public static Part of(Profile profile, int row, long value, long count) {
      return new Part(
          profile.stack(row),
          profile.thread(row),
          profile.label(row),
          value,
          count,
          profile.labels(row));
    }

    public String endpoint() {
      return labels.get(RequestLabels.ENDPOINT);
    }
  }

  /** What the parts have in common, after {@link #by}. */
  public final String name;

  private final List<Part> parts = new ArrayList<>();
  private long value;
  private long count;

  public Amounts() {
    this(UNNAMED);
  }

  public Amounts(String name) {
    this.name = name;
  }

  public static Amounts ofRows(Profile profile) {
    return ofRows(profile, profile::value, profile::count);
  }

  /** A profile's rows, with the amounts that these give for each. */
  public static Amounts ofRows(Profile profile, IntToLongFunction value, IntToLongFunction count) {
    Amounts all = new Amounts();
    for (int row = 0; row < profile.rowCount(); row++) {
      all.add(Part.of(profile, row, value.applyAsLong(row), count.applyAsLong(row)));
    }
    return all;
  }

  /** A profile's rows, each with the sums of what these give for its events. */
  public static Amounts ofEvents(
      Profile profile, Events events, IntToDoubleFunction value, IntToDoubleFunction count) {
    double[] values = new double[profile.rowCount()];
    double[] counts = new double[values.length];
    for (int event = 0; event < events.size(); event++) {
      values[events.row(event)] += value.applyAsDouble(event);
      counts[events.row(event)] += count.applyAsDouble(event);
    }
    return ofRows(profile, row -> Math.round(values[row]), row -> Math.round(counts[row]));
  }

  /** As {@link #ofRows}, but with each row {@linkplain #addCalls as calls}. */
  public static Amounts ofCalls(Profile profile) {
    Amounts all = new Amounts();
    for (int row = 0; row < profile.rowCount(); row++) {
      all.addCalls(Part.of(profile, row, profile.value(row), profile.count(row)));
    }
    return all;
  }

  /** Leaves out a part with no value. */
  public void add(Part part) {
    if (part.value() > 0) {
      keep(part);
    }
  }

  /** Calls count even if they took no time. */
  public void addCalls(Part part) {
    if (part.value() > 0 || part.count() > 0) {
      keep(part);
    }
  }

  private void keep(Part part) {
    parts.add(part);
    value += part.value();
    count += part.count();
  }

  public long value() {
    return value;
  }

  public long count() {
    return count;
  }

  public Amounts where(Predicate<Part> wanted) {
    Amounts kept = new Amounts(name);
    for (Part part : parts) {
      if (wanted.test(part)) {
        kept.keep(part);
      }
    }
    return kept;
  }

  public Amounts whereLabel(String key, String wanted) {
    return where(part -> part.labels().get(key).equals(wanted));
  }

  public Amounts map(UnaryOperator<Part> change) {
    Amounts changed = new Amounts(name);
    parts.stream().map(change).forEach(changed::add);
    return changed;
  }

  public List<Part> parts() {
    return Collections.unmodifiableList(parts);
  }

  /** The groups of parts with one key, the largest first. */
  public List<Amounts> by(Function<Part, String> key) {
    return index(key).values().stream()
        .sorted(Comparator.comparingLong(Amounts::value).reversed().thenComparing(it -> it.name))
        .toList();
  }

  public List<Amounts> byLabel(String key) {
    return by(part -> part.labels().get(key));
  }

  /** The groups of {@link #byLabel}, by their names. */
  public Map<String, Amounts> indexByLabel(String key) {
    return index(part -> part.labels().get(key));
  }

  private Map<String, Amounts> index(Function<Part, String> key) {
    Map<String, Amounts> groups = new HashMap<>();
    parts.forEach(
        part -> groups.computeIfAbsent(key.apply(part), common -> new Amounts(common)).keep(part));
    return groups;
  }

  /** The line with most of it, as {@link Places#line} has it; empty if no stack has one. */
  public String line(Places places) {
    return where(part -> places.isJava(part.stack()))
        .largest(part -> places.line(part.stack()))
        .name;
  }

  public Amounts largest(Function<Part, String> key) {
    return by(key).stream().findFirst().orElseGet(Amounts::new);
  }

  public double shareOf(Amounts whole) {
    return whole.value == 0 ? 0 : (double) value / whole.value;
  }

  /** A share in whole percents, which never rounds to all or nothing. */
  public static String percent(double share) {
    long rounded = Math.round(100 * share);
    return share >= 1 ? "100%" : rounded == 0 && share > 0 ? "<1%" : Math.min(99, rounded) + "%";
  }

  /** To start a sentence with: "All" or a share. */
  public String partOf(Amounts whole) {
    return value == whole.value ? "All" : percent(shareOf(whole));
  }

  /** Names the code that much of this line's amount is really in, if that is not the line's own. */
  public String inner(Places places) {
    Amounts leaf = largest(part -> places.innermost(part.stack()));
    if (leaf.shareOf(this) < NOTABLE_SHARE
        || name.equals(leaf.name)
        || name.startsWith(leaf.name + '(')) {
      return "";
    }
    return (leaf.value == value ? ", in " : ", " + percent(leaf.shareOf(this)) + " of it in ")
        + leaf.name;
  }
}
