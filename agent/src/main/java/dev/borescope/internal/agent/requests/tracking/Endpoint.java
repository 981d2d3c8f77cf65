package dev.borescope.internal.agent.requests.tracking;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.model.timing.Buckets;
import org.jspecify.annotations.Nullable;

/** One endpoint, and how long its requests have taken since the feed last came. */
public final class Endpoint {
  /** From one, and below 65,536. */
  public final int id;

  public final String name;

  /** By outcome and row of {@link Buckets}: a count and a sum for each bucket. Made on demand. */
  private final long[] @Nullable [] rows = new long[2 * Buckets.ROWS][];

  /** A request that takes longer is recorded by itself. It is never above the longest. */
  private volatile long slowNanos;

  /** Takes the requests of one bucket. If it throws, they are offered again later. */
  public interface Sink {
    void take(Endpoint endpoint, boolean failed, long count, long nanos);
  }

  Endpoint(int id, String name) {
    this.id = id;
    this.name = name;
  }

  void add(long nanos, boolean failed) {
    int bucket = Buckets.of(nanos);
    int index = 2 * (bucket >> Buckets.ROW_BITS) + (failed ? 1 : 0);
    if (rows[index] == null) {
      Room.check();
      RawAccess.replace(rows, index, null, new long[2 * Buckets.PER_ROW]);
    }
    long[] row = requireNonNull(rows[index]);
    int place = 2 * (bucket & (Buckets.PER_ROW - 1));
    RawAccess.add(row, place + 1, nanos);
    RawAccess.add(row, place, 1);
  }

  /** Each that is raises the bar, and each {@link #drain} lowers it: about two pass a second. */
  boolean isAmongSlowest(long nanos) {
    long slow = slowNanos;
    if (nanos > slow) {
      slowNanos = Math.max(nanos / 16, Math.min(nanos, slow + slow / 8));
    }
    return nanos > slow;
  }

  /** For the feed's thread, about once a second. */
  public void drain(Sink sink) {
    slowNanos = slowNanos * 4 / 5;
    for (int index = 0; index < rows.length; index++) {
      long[] row = rows[index];
      for (int place = 0; row != null && place < row.length; place += 2) {
        long count = row[place];
        if (count > 0) {
          long nanos = RawAccess.getAndAdd(row, place + 1, 0);
          // A request that is half added would put the mean in another bucket.
          if (Buckets.of(nanos / count) == index / 2 * Buckets.PER_ROW + place / 2) {
            sink.take(this, index % 2 == 1, count, nanos);
            RawAccess.add(row, place, -count);
            RawAccess.add(row, place + 1, -nanos);
          }
        }
      }
    }
  }
}
