package dev.borescope.internal.model;

import java.util.Arrays;

/**
 * A gauge's readings, in order. Each holds until the next. Past a limit they are thinned evenly, so
 * memory is bounded, but the first and the last stay. Times are nanoseconds since 1970.
 */
public final class Series {
  private static final int MAX_READINGS = 1024;

  private long[] times = new long[8];
  private long[] values = new long[8];
  private int size;
  private long leastGap;

  void add(long time, long value) {
    if (size == MAX_READINGS) {
      for (int at = 1; at < size / 2; at++) {
        times[at] = times[2 * at + 1];
        values[at] = values[2 * at + 1];
      }
      size /= 2;
      leastGap = (times[size - 1] - times[0]) / size;
    } else if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    long ordered = size == 0 ? time : Math.max(time, times[size - 1]);
    if (size > 1 && times[size - 1] - times[size - 2] < leastGap) {
      size--;
    }
    times[size] = ordered;
    values[size++] = value;
  }

  public int size() {
    return size;
  }

  public long time(int index) {
    return times[index];
  }

  public long value(int index) {
    return values[index];
  }

  /** Before the first reading it is that one, and with none it is zero. */
  public long at(long time) {
    int index = 0;
    while (index + 1 < size && times[index + 1] <= time) {
      index++;
    }
    return values[index];
  }

  public long first() {
    return values[0];
  }

  public long last() {
    return values[Math.max(0, size - 1)];
  }

  public long max() {
    return Arrays.stream(values, 0, size).max().orElse(0);
  }

  /** The readings from one time to another, after the last one before them. */
  public Series within(long from, long to) {
    Series part = new Series();
    for (int at = 0; at < size && times[at] <= to; at++) {
      if (at + 1 == size || times[at + 1] > from) {
        part.add(times[at], values[at]);
      }
    }
    return part;
  }
}
