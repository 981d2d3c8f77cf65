package dev.borescope.internal.model;

import java.util.EnumMap;
import java.util.Map;

/** One JVM's readings of each {@link Gauge}. */
public final class Gauges {
  private final Map<Gauge, Series> all = new EnumMap<>(Gauge.class);

  public void add(Gauge gauge, long epochNanos, long value) {
    all.computeIfAbsent(gauge, absent -> new Series()).add(epochNanos, value);
  }

  /** Empty if it was never read. */
  public Series of(Gauge gauge) {
    return all.getOrDefault(gauge, new Series());
  }

  /** Adds another's readings in a range. They take the place of any that are as late. */
  public void copy(Gauges other, long from, long to) {
    other.all.forEach(
        (gauge, series) -> {
          Series part = series.within(from, to);
          if (part.size() > 0 && of(gauge).size() > 0) {
            all.put(gauge, of(gauge).within(Long.MIN_VALUE, part.time(0) - 1));
          }
          for (int at = 0; at < part.size(); at++) {
            add(gauge, part.time(at), part.value(at));
          }
        });
  }
}
