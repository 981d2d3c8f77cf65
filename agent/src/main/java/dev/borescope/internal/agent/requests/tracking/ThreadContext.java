package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.recording.bore.RawContext;
import org.jspecify.annotations.Nullable;

/**
 * What one thread is working for, and what it is in the middle of. Only the thread changes it. A
 * virtual thread has one only while there is something to say.
 */
public final class ThreadContext extends ThreadStateTable.Entry {
  /** After a turn this long, an event loop's next requests may have waited in the kernel. */
  private static final long LONG_TURN_NANOS = 500_000;

  private static final long LATE_NANOS = 50_000_000;

  final Tracker tracker;
  final int slot;
  final boolean isOwn;
  private final boolean isVirtual;

  private @Nullable Request request;
  private @Nullable Span span;
  private @Nullable Span spanInSlot;
  private @Nullable Scope outermost;
  private @Nullable Scope top;

  /** The scope of a pool's task, which ends when the thread asks for another. */
  @Nullable Scope ofWorker;

  // Made on demand. The first is also for the wait for a connection.
  private @Nullable Activity statement;
  private @Nullable Activity io;
  private @Nullable Activity busy;

  /** The wait of a task that is for no request yet, and when it ended. Whoever takes it adds it. */
  final @Nullable Handoff[] unclaimedWait = new Handoff[1];

  long waitEnd;
  long pausedAtWaitEnd;

  /** The SQL that the driver has prepared, while its wrappers return. */
  @Nullable String lastPrepared;

  int preparing;

  /**
   * What an inner call may name better: the statement's SQL, the database for a statement whose
   * text is unknown, or the wait's pool.
   */
  @Nullable Object naming;

  /** That of the I/O in progress. */
  Names.@Nullable Peer peer;

  private long lateUntil;
  private @Nullable String nameOfPool;
  private Names.@Nullable Pool pool;

  ThreadContext(Tracker tracker, Thread current, int slot) {
    super(current);
    this.tracker = tracker;
    this.slot = slot;
    isVirtual = RawAccess.isVirtual(current);
    isOwn = !isVirtual && Output.isOwnThread(current);
  }

  /** Null too once it is long over. */
  public @Nullable Request request() {
    return Request.unlessLongOver(request);
  }

  /** OpenTelemetry's current one, or else the request's. */
  public @Nullable Span span() {
    Request current = request();
    return span != null || current == null ? span : current.span;
  }

  public boolean isInCall() {
    return isInStatement() || (io != null && io.isRunning());
  }

  /** Any may be null or not running. */
  public @Nullable Activity[] activities() {
    return new Activity[] {statement, io, busy};
  }

  public @Nullable Object channel() {
    return top == null ? null : top.channel;
  }

  /** Begins to work for a request, or for none. */
  public Scope enter(@Nullable Request next) {
    return enter(next, null, 0);
  }

  /** Says which of a framework's routes the current request has reached. */
  public void route(String pattern) {
    if (request != null && request.route(pattern)) {
      publish();
    }
  }

  public void setSpan(@Nullable Span current) {
    span = current;
    if (request != null && request.span == null) {
      request.span = current;
    }
    publish();
    releaseIfIdle();
  }

  /**
   * Takes a request that is long over from the samplers, since the thread may pass no probe again.
   * For the feed's thread.
   */
  public void withdrawIfLongOver() {
    Request shown = request;
    if (shown != null && Request.unlessLongOver(shown) == null) {
      tracker.slots.replaceState(slot, shown.number, stateOf(null, span != null));
    }
  }

  /** Adds the wait of a task that has run for long without beginning a request. */
  public void claimWait(long startedBefore) {
    Handoff wait = unclaimedWait[0];
    long end = waitEnd;
    if (wait != null
        && end - startedBefore <= 0
        && pool != null
        && RawAccess.replace(unclaimedWait, 0, wait, null)) {
      tracker.add(pool.waiting(), null, 1, Math.max(0, end - wait.queuedAt()), end, end);
    }
  }

  /**
   * @param task null unless the scope is a task's
   * @param now zero if the caller has not read the clock
   */
  Scope enter(@Nullable Request next, @Nullable Object task, long now) {
    Scope outer = top;
    Scope scope = outer == null ? outermost : outer.inner;
    if (scope == null) {
      Room.check();
      scope = new Scope(this, outer);
      if (outer == null) {
        outermost = scope;
      } else {
        outer.inner = scope;
      }
    }
    // What can fail comes first, since a scope that its caller never got would never end.
    if (!isVirtual && (next != null || task != null)) {
      pool();
      busy = made(busy);
    }
    scope.request = next;
    scope.task = task != null || outer == null ? task : outer.task;
    scope.channel = outer == null ? null : outer.channel;
    scope.beganInCall = isInCall();
    scope.isOpen = true;
    top = scope;
    try {
      show(now);
    } catch (OutOfMemoryError e) {
      tracker.fail(e);
    }
    return scope;
  }

  /**
   * The innermost scope is for this request from now on.
   *
   * @param fromTheTasksStart whether the thread's time in its task so far was for it too
   */
  void switchTo(Request next, boolean fromTheTasksStart, long now) {
    if (top != null) {
      if (!isVirtual) {
        pool();
        busy = made(busy);
      }
      if (fromTheTasksStart && busy != null) {
        busy.adopt(next);
      }
      top.request = next;
      next.span = span;
      show(now);
    }
  }

  void leave(Scope scope) {
    if (!scope.isOpen) {
      return;
    }
    for (Scope open = scope; open != null && open.isOpen; open = open.inner) {
      open.isOpen = false;
      open.request = null;
      open.task = null;
      open.channel = null;
      ofWorker = open == ofWorker ? null : ofWorker;
    }
    top = scope.outer;
    try {
      if (!scope.beganInCall && isInCall()) {
        dropCalls();
      }
      show(0);
      if (top == null) {

        claimWait(waitEnd);
      }
    } finally {
      releaseIfIdle();
    }
  }

  boolean isRunning(Object task) {
    return top != null && top.task == task;
  }

  boolean isInTaskOf(Request owner) {
    return top != null && top.task != null && request == owner;
  }

  boolean isInStatement() {
    return statement != null && statement.isRunning();
  }

  boolean mayBeLate(long now) {
    return lateUntil != 0 && now - lateUntil < 0;
  }

  Activity statement() {
    statement = made(statement);
    return statement;
  }

  Activity io() {
    io = made(io);
    return io;
  }

  /** Ends the thread's statement or I/O. */
  void end(Activity call, long now) {
    try {
      call.end(now, true);
    } finally {
      publish();
      releaseIfIdle();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A thread's name is one object until it is changed.
  Names.Pool pool() {
    String name = thread.getName();
    if (pool == null || name != nameOfPool) {
      pool = isVirtual ? tracker.virtualThreads : tracker.names.poolOfThread(name);
      nameOfPool = name;
    }
    return pool;
  }

  /** Tells the samplers. */
  @SuppressWarnings("ReferenceEquality") // An equal span is only written again.
  void publish() {
    Request current = request();
    Span shown = span();
    if (shown != null && shown != spanInSlot) {
      tracker.slots.setState(slot, stateOf(current, false));
      tracker.slots.setSpan(slot, shown);
      spanInSlot = shown;
    }
    tracker.slots.setState(slot, stateOf(current, shown != null));
  }

  void releaseIfIdle() {
    if (isVirtual && top == null && span == null && preparing == 0 && !isInCall()) {
      tracker.threads.remove(this);
    }
  }

  /** Their ends were missed, as when the stack overflowed in a probe. */
  private void dropCalls() {
    statement().drop();
    io().drop();
    naming = null;
    preparing = 0;
    publish();
  }

  private long stateOf(@Nullable Request current, boolean hasSpan) {
    return current == null
        ? RawContext.state(0, 0, false, hasSpan)
        : RawContext.state(current.number, current.endpointId(), isInCall(), hasSpan);
  }

  /** Follows a change of scope. A platform thread is busy while it has a task or a request. */
  private void show(long time) {
    Request next = top == null ? null : top.request;
    if (next != request) {
      request = next;
      publish();
    }
    boolean isBusy = next != null || (top != null && top.task != null);
    if (busy == null
        || pool == null
        || (isBusy ? busy.isRunning() && busy.request() == next : !busy.isRunning())) {
      return;
    }
    long now = time != 0 ? time : System.nanoTime();
    if (busy.isRunning()) {
      lateUntil = now - busy.start() > LONG_TURN_NANOS ? now + LATE_NANOS : lateUntil;
      busy.end(now, false);
    }
    if (isBusy) {
      busy.begin(pool.busy(), next, false, now);
    }
  }

  private Activity made(@Nullable Activity known) {
    if (known == null) {
      Room.check();
    }
    return known != null ? known : new Activity(tracker);
  }
}
