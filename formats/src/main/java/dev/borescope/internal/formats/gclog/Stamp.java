package dev.borescope.internal.formats.gclog;

import static dev.borescope.internal.formats.gclog.Figures.UNKNOWN;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a line was logged, in nanoseconds. Either clock may be {@link Figures#UNKNOWN}. */
record Stamp(long date, long uptime) {
  static final Stamp NONE = new Stamp(UNKNOWN, UNKNOWN);

  private static final String DATE =
      "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d[.,]\\d{3}[+-]\\d{4}";
  private static final Pattern DECORATION =
      Pattern.compile("\\[(?:(" + DATE + ")|(\\d{1,9}[.,]\\d{3})s|(\\d{1,13})ms|(\\d{1,18})ns) *]");
  private static final Pattern LEGACY =
      Pattern.compile("(" + DATE + ")|(?<![\\d.,:])(\\d{1,9}[.,]\\d{3}): ");

  /** Milliseconds beyond this, which is 2001, count from 1970 and not from the JVM's start. */
  private static final long LEAST_DATE_MILLIS = 1_000_000_000_000L;

  /** The year 2096, beyond which nanoseconds leave no room for arithmetic. */
  private static final long LAST_DATE_MILLIS = 4_000_000_000_000L;

  /** From the decorations of the unified log, in any choice. */
  static Stamp ofDecorations(String head) {
    long date = UNKNOWN;
    long uptime = UNKNOWN;
    long nanos = UNKNOWN;
    for (Matcher match = DECORATION.matcher(head); match.find(); ) {
      if (match.group(1) != null) {
        date = dateOf(match.group(1));
      } else if (match.group(2) != null) {
        uptime = Figures.seconds(match.group(2));
      } else if (match.group(3) != null) {
        long millis = Long.parseLong(match.group(3));
        date = millis < LEAST_DATE_MILLIS ? date : nanosOfDate(millis);
        uptime = millis < LEAST_DATE_MILLIS ? 1_000_000 * millis : uptime;
      } else {
        // Of timenanos and uptimenanos the latter comes last. Either serves as a clock.
        nanos = Long.parseLong(match.group(4));
      }
    }
    return new Stamp(date, uptime == UNKNOWN ? nanos : uptime);
  }

  /**
   * From what JDK 8 prints before a bracket. Two threads' stamps may be mixed, and either will do.
   */
  static Stamp ofLegacy(String head) {
    long date = UNKNOWN;
    long uptime = UNKNOWN;
    for (Matcher match = LEGACY.matcher(head); match.find(); ) {
      if (match.group(1) != null) {
        date = dateOf(match.group(1));
      } else {
        uptime = Figures.seconds(match.group(2));
      }
    }
    return new Stamp(date, uptime);
  }

  boolean isKnown() {
    return date != UNKNOWN || uptime != UNKNOWN;
  }

  /** For ordering the files of one log. */
  long either() {
    return date == UNKNOWN ? uptime : date;
  }

  /** A formatter would take most of the time that a log needs. */
  private static long dateOf(String text) {
    try {
      LocalDateTime local =
          LocalDateTime.of(
              number(text, 0, 4),
              number(text, 5, 7),
              number(text, 8, 10),
              number(text, 11, 13),
              number(text, 14, 16),
              number(text, 17, 19));
      long seconds = local.toEpochSecond(ZoneOffset.of(text.substring(23)));
      return nanosOfDate(1000 * seconds + number(text, 20, 23));
    } catch (DateTimeException damaged) {
      return UNKNOWN;
    }
  }

  private static long nanosOfDate(long millis) {
    return millis < 0 || millis > LAST_DATE_MILLIS ? UNKNOWN : 1_000_000 * millis;
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
