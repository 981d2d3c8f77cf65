package dev.borescope.internal.model;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one recording's collections come to, in memory that does not grow with their number. */
public final class PauseTotals {
  public static final long MINUTE_NANOS = 60_000_000_000L;

  private static final int MAX_CAUSES = 64;

  private final Map<String, Long> nanosByCause = new HashMap<>();
  private long count;
  private long pausedNanos;
  private @Nullable Pause longest;

  // Each minute begins with a pause. They are counted in the order read, which is that of time.
  private long minute;
  private long minuteNanos;
  private long worstMinute;
  private long worstMinuteNanos;

  public void add(Pause pause) {
    count = Math.addExact(count, pause.count());
    pausedNanos = Math.addExact(pausedNanos, pause.pausedNanos());
    if (nanosByCause.size() < MAX_CAUSES || nanosByCause.containsKey(pause.cause())) {
      nanosByCause.merge(pause.cause(), pause.pausedNanos(), Long::sum);
    }
    keepIfLongest(pause);
    if (pause.nanos() <= MINUTE_NANOS && !pause.cause().equals("System.gc()")) {
      if (minuteNanos == 0 || pause.start() < minute || pause.start() - minute >= MINUTE_NANOS) {
        minute = pause.start();
        minuteNanos = 0;
      }
      minuteNanos += pause.pausedNanos();
      keepIfWorst(minute, minuteNanos);
    }
  }

  public void addAll(PauseTotals other) {
    count += other.count;
    pausedNanos += other.pausedNanos;
    other.nanosByCause.forEach((cause, nanos) -> nanosByCause.merge(cause, nanos, Long::sum));
    keepIfWorst(other.worstMinute, other.worstMinuteNanos);
    if (other.longest != null) {
      keepIfLongest(other.longest);
    }
  }

  private void keepIfLongest(Pause pause) {
    if (longest == null
        || pause.pausedNanos() / pause.count() > longest.pausedNanos() / longest.count()) {
      longest = pause;
    }
  }

  private void keepIfWorst(long start, long nanos) {
    if (nanos > worstMinuteNanos) {
      worstMinute = start;
      worstMinuteNanos = nanos;
    }
  }

  /** The start of the minute with the most time in pauses that nobody asked for. */
  public long worstMinute() {
    return worstMinute;
  }

  public long worstMinuteNanos() {
    return worstMinuteNanos;
  }

  public long count() {
    return count;
  }

  public long pausedNanos() {
    return pausedNanos;
  }

  public Map<String, Long> nanosByCause() {
    return Collections.unmodifiableMap(nanosByCause);
  }

  /** The longest pause, or the run of pauses with the greatest mean. */
  public @Nullable Pause longest() {
    return longest;
  }
}
