package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.report.places.Places;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Some of a profile, for splitting up by label or line. */
public final class Sum {
  /** What its rows have in common, after {@link #by}. */
  public final String name;

  private final List<Row> rows = new ArrayList<>();
  private long count;
  private long value;

  record Row(LabelSet labels, int stack, long count, long value) {}

  Sum(String name) {
    this.name = name;
  }

  static Sum of(Profile profile) {
    Sum all = new Sum("");
    for (int row = 0; row < profile.rowCount(); row++) {
      all.add(
          new Row(profile.labels(row), profile.stack(row), profile.count(row), profile.value(row)));
    }
    return all;
  }

  public long count() {
    return count;
  }

  public long value() {
    return value;
  }

  void add(Row row) {
    if (row.value > 0 || row.count > 0) {
      rows.add(row);
      count += row.count;
      value += row.value;
    }
  }

  Sum where(Predicate<Row> wanted) {
    Sum kept = new Sum(name);
    rows.stream().filter(wanted).forEach(kept::add);
    return kept;
  }

  Sum where(String key, String wanted) {
    return where(row -> row.labels.get(key).equals(wanted));
  }

  /** The largest first. */
  List<Sum> by(Function<Row, String> key) {
    return index(key).values().stream()
        .sorted(Comparator.comparingLong(Sum::value).reversed().thenComparing(it -> it.name))
        .toList();
  }

  List<Sum> by(String key) {
    return by(row -> row.labels.get(key));
  }

  Map<String, Sum> index(String key) {
    return index(row -> row.labels.get(key));
  }

  /** The line with most of it, as {@link Places#line} has it; empty if no stack has one. */
  String line(Places places) {
    return where(row -> places.isJava(row.stack)).by(row -> places.line(row.stack)).stream()
        .findFirst()
        .map(it -> it.name)
        .orElse("");
  }

  private Map<String, Sum> index(Function<Row, String> key) {
    Map<String, Sum> groups = new HashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(key.apply(row), Sum::new).add(row));
    return groups;
  }
}
