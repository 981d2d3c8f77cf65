package dev.borescope.internal.model;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one recording's collections come to, in memory that does not grow with their number. */
public final class PauseTotals {
  private static final int MAX_CAUSES = 64;

  private final Map<String, Long> nanosByCause = new HashMap<>();
  private long count;
  private long pausedNanos;
  private @Nullable Pause longest;

  public void add(Pause pause) {
    count = Math.addExact(count, pause.count());
    pausedNanos = Math.addExact(pausedNanos, pause.pausedNanos());
    if (nanosByCause.size() < MAX_CAUSES || nanosByCause.containsKey(pause.cause())) {
      nanosByCause.merge(pause.cause(), pause.pausedNanos(), Long::sum);
    }
    keepIfLongest(pause);
  }

  public void addAll(PauseTotals other) {
    count += other.count;
    pausedNanos += other.pausedNanos;
    other.nanosByCause.forEach((cause, nanos) -> nanosByCause.merge(cause, nanos, Long::sum));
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
