package dev.borescope.internal.recording.filter;

import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Durations;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** One end of a range of time, as a user types it. Clock times are UTC, as reports show them. */
public final class Time {
  private static final long DAY_NANOS = 86_400_000_000_000L;

  /** A century, which keeps sums with a date from overflowing. */
  private static final long MAX_OFFSET_NANOS = 36_500 * DAY_NANOS;

  private final String typed;
  private final ToLongFunction<Period> place;

  /** Throws {@link BadInputException} for text that is no time. */
  public Time(String text) {
    typed = text.strip();
    try {
      place = parse(typed.toUpperCase(Locale.ROOT));
    } catch (BadInputException | DateTimeException e) {
      throw new BadInputException(
          "'"
              + text
              + "' is not a time; give 90s from the start, -10s from the end, 14:02:30 in UTC,"
              + " or 2026-03-01T14:02:30Z");
    }
  }

  private static ToLongFunction<Period> parse(String text) {
    if (text.matches("\\d{4}-.*")) {
      String iso = text.replace(" UTC", "Z").replace(' ', 'T');
      boolean hasZone = iso.matches(".*T.*[Z+-].*");
      long nanos = Period.nanosOf(OffsetDateTime.parse(hasZone ? iso : iso + 'Z').toInstant());
      return whole -> nanos;
    }
    if (text.contains(":")) {
      String padded = (text.indexOf(':') == 1 ? "0" : "") + text.replace(',', '.');
      long ofDay = LocalTime.parse(padded).toNanoOfDay();
      // On the day that puts it nearest to the middle of the recordings.
      return whole -> {
        long earliest = whole.from() + whole.nanos() / 2 - DAY_NANOS / 2;
        return earliest + Math.floorMod(ofDay - earliest, DAY_NANOS);
      };
    }
    boolean fromEnd = text.startsWith("-");
    long nanos = Math.min(MAX_OFFSET_NANOS, Durations.parseNanos(text.substring(fromEnd ? 1 : 0)));
    return whole -> fromEnd ? whole.to() - nanos : whole.from() + nanos;
  }

  /** Nanoseconds since 1970, given the time that the recordings cover. */
  long within(Period whole) {
    return place.applyAsLong(whole);
  }

  @Override
  public String toString() {
    return typed;
  }
}
