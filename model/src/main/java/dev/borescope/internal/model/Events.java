package dev.borescope.internal.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The timed parts of one profile's rows, in columns. An event is an index below {@link #size}. */
public final class Events {
  private final Profile profile;
  private int[] rows = new int[256];
  private int[] lanes = new int[rows.length];
  private long[] starts = new long[rows.length];
  private long[] lengths = new long[rows.length];
  private long[] counts = new long[rows.length];
  private long[] values = new long[rows.length];

  /** These two are no longer than they need to be, since most recordings have none. */
  private @Nullable Span[] spans = {};

  private long[] requests = {};
  private int size;
  private long total;

  Events(Profile profile) {
    this.profile = profile;
  }

  void add(
      int row,
      int lane,
      long start,
      long nanos,
      long count,
      long value,
      @Nullable Span span,
      long request) {
    if (size == rows.length) {
      int capacity = size + size / 2;
      rows = Arrays.copyOf(rows, capacity);
      lanes = Arrays.copyOf(lanes, capacity);
      starts = Arrays.copyOf(starts, capacity);
      lengths = Arrays.copyOf(lengths, capacity);
      counts = Arrays.copyOf(counts, capacity);
      values = Arrays.copyOf(values, capacity);
    }
    if (span != null) {
      spans = size < spans.length ? spans : Arrays.copyOf(spans, rows.length);
      spans[size] = span;
    }
    if (request != 0) {
      requests = size < requests.length ? requests : Arrays.copyOf(requests, rows.length);
      requests[size] = request;
    }
    rows[size] = row;
    lanes[size] = lane;
    starts[size] = start;
    lengths[size] = nanos;
    counts[size] = count;
    values[size++] = value;
    total += value;
  }

  /** Whether the events add up to the profile. Collapsed stacks, for one, have no times. */
  public boolean isWhole() {
    long expected = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      expected += profile.value(row);
    }
    return total == expected;
  }

  public int size() {
    return size;
  }

  /** The profile's row that the event is part of. */
  public int row(int event) {
    return rows[event];
  }

  public int stack(int event) {
    return profile.stack(rows[event]);
  }

  public String label(int event) {
    return profile.label(rows[event]);
  }

  /** An index in {@link Timeline#lanes}. */
  public int lane(int event) {
    return lanes[event];
  }

  public long start(int event) {
    return starts[event];
  }

  /** How long it lasted; zero for a sample. */
  public long nanos(int event) {
    return lengths[event];
  }

  public @Nullable Span span(int event) {
    return event < spans.length ? spans[event] : null;
  }

  /** As {@link Sample#request}. */
  public long request(int event) {
    return event < requests.length ? requests[event] : 0;
  }

  public long count(int event) {
    return counts[event];
  }

  /** In the kind's unit. Negative only where a level falls. */
  public long value(int event) {
    return values[event];
  }

  /** How much of the event lies from {@code from} up to but not including {@code to}: 0 to 1. */
  public double partWithin(int event, long from, long to) {
    return partWithin(starts[event], lengths[event], from, to);
  }

  public static double partWithin(long start, long nanos, long from, long to) {
    if (nanos == 0) {
      return start >= from && start < to ? 1 : 0;
    }
    long first = Math.max(start, from);
    long last = Math.min(start + nanos, to);
    return last <= first ? 0 : (double) (last - first) / nanos;
  }
}
