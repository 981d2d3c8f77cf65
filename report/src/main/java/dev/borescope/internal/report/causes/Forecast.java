package dev.borescope.internal.report.causes;

import dev.borescope.internal.report.places.Amounts;

/** Ranks a leak. It has cost nothing yet and will cost all the work, so it ranks by how soon. */
record Forecast(long workNanos) {
  static final double SURE = 0.9;
  static final double LIKELY = 0.5;

  /** A leak that ends the process sooner than this ranks with what costs most of the work. */
  private static final double URGENT_SECONDS = 3600;

  Cause of(Type type, double belief, double secondsLeft, String text, Amounts parts, Site site) {
    double urgency = Math.max(0.2, Math.min(1, URGENT_SECONDS / secondsLeft));
    Cause cause = new Cause(type, Math.round(workNanos * belief * urgency), text, parts, site);
    cause.isForecast = true;
    return cause;
  }

  static double secondsLeft(long room, long grown, long nanos) {
    return grown <= 0 ? Double.POSITIVE_INFINITY : Math.max(0, room) * (nanos / 1e9) / grown;
  }
}
