package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.requests.text.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * Something that takes time: a statement, a read, a call, or the use of a thread or a connection.
 * One thread at a time begins and ends it, perhaps again and again. The feed's thread claims the
 * time of a long one as it goes, so that one which never ends is seen, and no stretch counts twice.
 */
public final class Activity {
  private static final long CLAIMED = RAW.objectFieldOffset(Activity.class, "claimedUntil");

  private final Tracker tracker;

  private @Nullable Name name;
  private @Nullable Request request;
  private boolean isPart;
  private long start;
  private long unpausedStart;
  private long coveredAtStart;

  /** A statement that is masked only once its driver is known, which is under the wrappers. */
  private @Nullable String sql;

  private Dialect dialect = Dialect.UNKNOWN;

  /** Under which its stack was taken as it began, or zero. */
  public int ticket;

  /** For the feed's thread: that stack, and the numbering that it is of. */
  public int site;

  public int siteNumbering;

  /** Zero unless it is running. */
  private volatile long claimedUntil;

  Activity(Tracker tracker) {
    this.tracker = tracker;
  }

  public boolean isRunning() {
    return claimedUntil != 0;
  }

  public long start() {
    return start;
  }

  public @Nullable Request request() {
    return request;
  }

  public @Nullable Name name() {
    String raw = sql;
    return raw == null ? name : tracker.names.statement(raw, dialect);
  }

  /** Gives the time so far to the request, and leaves it running. For any thread. */
  public void claim(long now) {
    long from = claimedUntil;
    if (from == 0 || now - from <= 0) {
      return;
    }
    Request owner = request;
    Name known = name();
    boolean isFirst = from == start;
    if (known != null && RAW.compareAndSetLong(this, CLAIMED, from, now)) {
      charge(known, owner, isFirst, from, now);
    }
  }

  /**
   * @param asPart whether its time is a part of the request's; not if it lies within another's
   */
  void begin(@Nullable Name first, @Nullable Request owner, boolean asPart, long now) {
    name = first;
    sql = null;
    request = owner;
    isPart = asPart;
    start = now;
    if (asPart && owner != null) {
      unpausedStart = now - tracker.pauses.nanos();
      coveredAtStart = owner.covered();
    }
    RAW.putLongRelease(this, CLAIMED, now);
  }

  void rename(Name better) {
    name = better;
    sql = null;
  }

  void rename(String rawSql, Dialect ofDriver) {
    dialect = ofDriver;
    sql = rawSql;
  }

  /** Gives all of it that is not yet claimed to a request. */
  void adopt(Request owner) {
    request = owner;
  }

  /**
   * @param hasSite whether the calling thread's stack says where it was asked for
   */
  void end(long now, boolean hasSite) {
    long from = RAW.getAndSetLong(this, CLAIMED, 0);
    Name known = from == 0 ? null : name();
    Request owner = request;
    sql = null;
    request = null;
    if (known != null) {
      if (hasSite) {
        tracker.sites.offer(known, owner, now - start, now);
      }
      charge(known, owner, from == start, from, Math.max(0, now - from) + from);
    }
  }

  /** Ends it, and charges nothing more. */
  void drop() {
    RAW.putLongRelease(this, CLAIMED, 0);
    sql = null;
    request = null;
  }

  private void charge(Name known, @Nullable Request owner, boolean counts, long from, long to) {
    if (isPart && owner != null && known.part != null) {
      owner.cover(known.part, unpausedStart, to - tracker.pauses.nanos(), coveredAtStart, to);
    }
    tracker.add(known, owner, counts ? 1 : 0, to - from, from, to);
  }
}
