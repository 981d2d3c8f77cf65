package dev.borescope.internal.recording;

import java.util.Locale;

/** Parses lengths of time as users type them. Runs on the agent's start path, so uses no regex. */
public final class Durations {
  public static final long MIN_INTERVAL_NANOS = 1_000_000;
  public static final long MAX_INTERVAL_NANOS = 10_000_000_000L;

  private Durations() {}

  /** Parses a sampling interval and checks its range. */
  public static long parseInterval(String text) {
    long nanos = parseNanos(text);
    if (nanos < MIN_INTERVAL_NANOS || nanos > MAX_INTERVAL_NANOS) {
      throw new BadInputException(
          "the interval '" + text + "' is out of range; give one from 1ms to 10s");
    }
    return nanos;
  }

  /** Parses a number and a unit, such as {@code 10ms}, {@code 1,5 s} or {@code 2M}. */
  public static long parseNanos(String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    double digits = 0;
    int digitCount = 0;
    int point = -1;
    int end = 0;
    for (; end < typed.length(); end++) {
      char c = typed.charAt(end);
      if (c >= '0' && c <= '9') {
        digits = 10 * digits + (c - '0');
        digitCount++;
      } else if ((c == '.' || c == ',') && point < 0) {
        point = end;
      } else {
        break;
      }
    }
    long unit = nanosPer(typed.substring(end).strip());
    if (digitCount == 0 || unit == 0) {
      throw new BadInputException(
          "'" + text + "' is not a duration; give a number and a unit, such as 10ms or 1.5s");
    }
    int decimals = point < 0 ? 0 : end - point - 1;
    if (decimals == 3 && typed.charAt(point) == ',' && digits >= 1000) {
      throw new BadInputException(
          "the comma in '" + text + "' could mark thousands or decimals; drop it or use a point");
    }
    return Math.round(digits * unit / Math.pow(10, decimals));
  }

  private static long nanosPer(String unit) {
    return switch (unit) {
      case "ns" -> 1L;
      case "us", "µs", "μs" -> 1_000L;
      case "ms" -> 1_000_000L;
      case "s" -> 1_000_000_000L;
      case "m", "min" -> 60_000_000_000L;
      case "h" -> 3_600_000_000_000L;
      default -> 0L;
    };
  }
}
