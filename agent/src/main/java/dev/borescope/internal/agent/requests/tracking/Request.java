package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.requests.text.UrlPaths;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import org.jspecify.annotations.Nullable;

/**
 * One request, and what has been done for it. Any thread may add to it. Its amounts wait in its own
 * tallies, since its endpoint may be unknown until it ends, and it may turn out slow.
 */
public final class Request {
  /**
   * Past these, amounts go straight to the endpoint's totals. Parts of its time always have room.
   */
  private static final int MAX_TALLIES = 64;

  private static final int HINT_LENGTH = 24;
  private static final long LINGER_NANOS = 2_000_000_000;

  private static final long TALLIES = RAW.objectFieldOffset(Request.class, "tallies");
  private static final long STATE = RAW.objectFieldOffset(Request.class, "state");
  private static final long COVERED = RAW.objectFieldOffset(Request.class, "covered");
  private static final long COVERED_UNTIL = RAW.objectFieldOffset(Request.class, "coveredUntil");

  private static final long CALLS = RAW.objectFieldOffset(Request.class, "calls");

  public final long number;

  /** A {@link System#nanoTime}: when it was first seen, as a task in a queue if that came first. */
  public final long start;

  /** The library that reports its beginning and its end. */
  public final Object server;

  public long end;
  public boolean failed;

  /** For a server that learns it before the end. */
  public int status;

  /** The first that was current in it. */
  public @Nullable Span span;

  /** For the feed's thread: whether it is recorded by itself, having been open for long. */
  public boolean isFollowed;

  final Tracker tracker;

  /** What it waits for on no thread, if anything. */
  @Nullable Activity awaited;

  /** Races lose a count, which is harmless. */
  int forks;

  /** The peer of its last call through a client library. */
  Names.@Nullable Peer lastPeer;

  private final String method;
  private final String path;
  private final String threadName;
  private final long threadId;
  private final boolean isVirtual;

  /** By the clock that stands still in a pause, as are the times of all parts. */
  private final long unpausedStart;

  private @Nullable Endpoint endpoint;
  private @Nullable Endpoint guessed;
  private int hint;

  private volatile @Nullable Tally tallies;

  /** One once it has ended. */
  private volatile long state;

  /** How much of its time has been given to some part, and when the latest such stretch ended. */
  private volatile long covered;

  private volatile long coveredUntil;

  /** How many calls through client libraries are in progress. */
  private volatile long calls;

  Request(
      Tracker tracker,
      Object server,
      long number,
      String method,
      String path,
      long start,
      long pausedAtStart) {
    this.tracker = tracker;
    this.server = server;
    this.number = number;
    this.method = method;
    this.path = path;
    this.start = start;
    unpausedStart = start - pausedAtStart;
    RAW.putLong(this, COVERED_UNTIL, unpausedStart);

    Thread current = Thread.currentThread();
    threadName = current.getName();
    threadId = RawAccess.idOf(current);
    isVirtual = RawAccess.isVirtual(current);
  }

  public boolean hasEnded() {
    return state != 0;
  }

  /**
   * The request, or null if it is long over. A task that never ends, or a timer that sets itself
   * again, would otherwise work for it for ever.
   */
  public static @Nullable Request unlessLongOver(@Nullable Request it) {
    return it != null && it.hasEnded() && it.end != 0 && System.nanoTime() - it.end > LINGER_NANOS
        ? null
        : it;
  }

  /** As the client sent it, and so never to be written. */
  public String path() {
    return path;
  }

  /** The one that it began on. */
  public ThreadIdentity thread() {
    return new ThreadIdentity(threadName, threadId, ThreadIdentity.NO_ID, isVirtual).orUnnamed();
  }

  /** A guess, until it has reached its route or has ended. */
  public Endpoint endpoint() {
    Endpoint known = endpoint;
    if (known != null) {
      return known;
    }
    known = guessed != null ? guessed : tracker.endpoints.guess(method, path);
    guessed = known;
    return known;
  }

  /** The head of their list. */
  public @Nullable Tally tallies() {
    return tallies;
  }

  /** Takes {@link System#nanoTime}s. */
  public void add(Name name, long count, long value, long from, long to) {
    Tally tally = hasEnded() ? null : addToOwn(name, count, value, from, to);
    if (tally == null) {
      tracker.totals.of(name, endpoint()).add(count, value);
    } else if (hasEnded()) {
      // Whoever ended it may have passed that tally already.
      moveToTotals(tally);
    }
  }

  /** As it ends. */
  void addPauses(long now) {
    long nanos = tracker.pauses.nanos() - (start - unpausedStart);
    if (nanos > 0) {
      addToOwn(tracker.names.pauses, 0, nanos, now, now);
    }
  }

  /** The parts of its time stay until it ends, since only then is there a whole. */
  public void moveToTotals() {
    for (Tally tally = tallies; tally != null; tally = tally.next) {
      if (hasEnded() || !tally.name.kind.equals(Kind.PARTS)) {
        moveToTotals(tally);
      }
    }
  }

  /** Zero until it is certain. */
  int endpointId() {
    Endpoint known = endpoint;
    return known == null ? 0 : known.id;
  }

  /** The first route that its path leads to is its own. Returns whether this one is. */
  boolean route(String pattern) {
    boolean isOwn = endpoint == null && UrlPaths.leadsTo(path, pattern);
    if (isOwn) {
      endpoint = tracker.endpoints.ofRoute(method, pattern, path);
    }
    return isOwn;
  }

  void setEndpoint(Endpoint certain) {
    endpoint = certain;
  }

  /** Makes its endpoint certain. */
  Endpoint settle(boolean wasFound) {
    Endpoint known =
        endpoint != null ? endpoint : tracker.endpoints.ofUnrouted(method, path, wasFound);
    endpoint = known;
    return known;
  }

  /** False if another thread was first. */
  boolean markEnded() {
    return RAW.compareAndSetLong(this, STATE, 0, 1);
  }

  /** A number that requests of one endpoint mostly share, and that needs no endpoint. */
  int siteHint() {
    if (endpoint == null && hint == 0) {
      int hash = method.length();
      for (int index = 0; index < Math.min(path.length(), HINT_LENGTH); index++) {
        hash = path.charAt(index) > '9' ? 31 * hash + path.charAt(index) : hash;
      }
      hint = hash;
    }
    return endpoint == null ? hint : endpointId();
  }

  long covered() {
    return covered;
  }

  /**
   * Gives a part what no other has had of a stretch that has just ended, so that work in parallel
   * counts once. Either of two lower bounds on that can be the exact one.
   *
   * @param coveredBefore {@link #covered} as the stretch began
   */
  void cover(Name part, long unpausedFrom, long unpausedTo, long coveredBefore, long now) {
    long from = Math.max(0, unpausedFrom - unpausedStart) + unpausedStart;
    long until;
    do {
      until = coveredUntil;
    } while (unpausedTo - until > 0
        && !RAW.compareAndSetLong(this, COVERED_UNTIL, until, unpausedTo));
    long length = unpausedTo - from;
    long nanos = Math.max(Math.min(length, unpausedTo - until), length - (covered - coveredBefore));
    if (nanos > 0 && !hasEnded()) {
      RAW.getAndAddLong(this, COVERED, nanos);
      add(part, 0, nanos, now, now);
    }
  }

  void countCall(int change) {
    RAW.getAndAddLong(this, CALLS, change);
  }

  @Nullable Name lastPeerTime() {
    Names.Peer peer = lastPeer;
    return peer == null ? null : peer.time();
  }

  boolean isCalling() {
    return calls > 0;
  }

  /** Returns the tally, or null if there is no room for one. */
  private @Nullable Tally addToOwn(Name name, long count, long value, long from, long to) {
    while (true) {
      Tally head = tallies;
      int length = 0;
      for (Tally tally = head; tally != null; tally = tally.next, length++) {
        if (tally.name == name) {
          tally.from = tally.isEmpty() ? from : tally.from;
          tally.to = to;
          tally.add(count, value);
          return tally;
        }
      }
      if (length >= MAX_TALLIES && !name.kind.equals(Kind.PARTS)) {
        return null;
      }
      Room.check();
      Tally added = new Tally(name, count, value);
      added.from = from;
      added.to = to;
      added.next = head;
      if (RAW.compareAndSetReference(this, TALLIES, head, added)) {
        return added;
      }
    }
  }

  private void moveToTotals(Tally tally) {
    if (!tally.isEmpty()) {
      tracker.totals.of(tally.name, endpoint()).add(tally.takeCount(), tally.takeValue());
    }
  }
}
