package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.recording.bore.Measurement;
import org.jspecify.annotations.Nullable;

/**
 * Picks the statements and calls whose stacks are taken, which costs some microseconds each. The
 * first of a name and an endpoint is picked. After that the chance grows with the length, and a
 * short one stands for a whole threshold.
 */
public final class SitePicker {
  /** Stands for the length of what has only just begun. */
  static final long TYPICAL_NANOS = 10_000;

  private static final long MIN_THRESHOLD_NANOS = 20_000;

  /** For each of the feed's periods. */
  private static final int USUAL_PICKS = 8;

  private static final int MAX_PICKS = 64;
  private static final int MAX_LASTING_PICKS = 32;

  private final Measurements measurements;

  // Races lose an update, which is harmless.
  private long thresholdNanos = MIN_THRESHOLD_NANOS;
  private int picks;
  private int firstPicks;
  private int lastingPicks;
  private int tickets;

  SitePicker(Measurements measurements) {
    this.measurements = measurements;
  }

  /** Ends one of the feed's periods. */
  public void relax() {
    if (picks < USUAL_PICKS / 2) {
      thresholdNanos = Math.max(MIN_THRESHOLD_NANOS, thresholdNanos / 2);
    }
    picks = 0;
    firstPicks = 0;
    lastingPicks = 0;
  }

  /** The request is the one that the calling thread works for. */
  void offer(Name name, @Nullable Request request, long nanos, long now) {
    long bit = 1L << (request == null ? 0 : request.siteHint());
    long threshold = thresholdNanos;
    if ((name.sitesSeen & bit) == 0 && firstPicks < MAX_PICKS) {
      name.sitesSeen |= bit;
      firstPicks++;
      take(name, nanos);
    } else if (nanos > threshold * randomOf(now) && picks < MAX_PICKS) {
      if (++picks % USUAL_PICKS == 0) {
        thresholdNanos = 2 * Math.max(threshold, Math.min(nanos, 8 * threshold));
      }
      take(name, Math.max(nanos, threshold));
    }
  }

  /**
   * For something that begins now and may never end, as a connection's use. Returns the ticket
   * under which its stack comes, or zero.
   */
  int offerLasting(Name name, @Nullable Request request, long now) {
    if (++lastingPicks > MAX_LASTING_PICKS) {
      offer(name, request, TYPICAL_NANOS, now);
      return 0;
    }
    int ticket = (tickets++ & Integer.MAX_VALUE) | 1 << 30;
    measurements.add(
        Measurement.SITE,
        Object.class,
        false,
        (long) ticket << Integer.SIZE | name.id,
        TYPICAL_NANOS);
    return ticket;
  }

  /** From 0 to 1, by the clock's low bits. */
  private static double randomOf(long nanoTime) {
    return ((nanoTime * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
  }

  private void take(Name name, long weight) {
    measurements.add(Measurement.SITE, Object.class, false, name.id, Math.max(1, weight));
  }
}
