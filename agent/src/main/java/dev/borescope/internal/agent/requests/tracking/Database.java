package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.requests.text.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * Times statements, and the waits for and uses of connections. A pool's wrappers call the driver's
 * methods of the same names, so the outermost call is timed, and the innermost says what it was.
 */
public final class Database {

  /** Prepared statements, and plain ones that have a batch. */
  final Attachments<Name> statements;

  private final Tracker tracker;

  Database(Tracker tracker) {
    this.tracker = tracker;
    statements = new Attachments<>(tracker);
  }

  /**
   * Begins to prepare a statement, in a wrapper and then in the driver. Returns whether to go on.
   */
  public boolean preparing() {
    ThreadContext context = tracker.threads.obtain();
    if (context != null) {
      context.preparing++;
      context.lastPrepared = null;
    }
    return context != null;
  }

  /** Follows that, with null if it failed. A wrapper's statement is spared the cost of an entry. */
  @SuppressWarnings("ReferenceEquality") // A wrapper passes on the very string.
  public void prepared(@Nullable Object statement, String sql, Dialect dialect) {
    ThreadContext context = tracker.threads.current();
    if (context == null || context.preparing == 0) {
      return;
    }
    boolean isWrapper = context.lastPrepared == sql;
    context.lastPrepared = --context.preparing == 0 ? null : sql;
    context.releaseIfIdle();
    if (statement != null && !isWrapper) {
      remember(statement, sql, dialect);
    }
  }

  /** Says what a statement will run, unless that is known. */
  public void remember(Object statement, String sql, Dialect dialect) {
    if (statements.get(statement) == null) {
      statements.add(statement, tracker.names.statement(sql, dialect));
    }
  }

  public @Nullable Name nameOf(Object statement) {
    return statements.get(statement);
  }

  /**
   * Whether the thread is about to begin a statement, or is in one that its driver has not named.
   */
  public boolean needsName() {
    ThreadContext context = tracker.threads.current();
    return context == null || !context.isInStatement() || context.naming == this;
  }

  /** Returns whether it was a statement with a text. */
  public boolean forget(@Nullable Object statement) {
    return statements.takeOldest(statement) != null;
  }

  /**
   * Begins the call of a statement, or of one that is wrapped in it. Returns the context if the
   * caller must {@linkplain #end end} it.
   *
   * @param prepared what the statement holds, if that is known
   * @param sql what the call was given, if anything
   */
  public @Nullable ThreadContext begin(
      @Nullable Name prepared, @Nullable String sql, Dialect dialect) {
    ThreadContext context = tracker.threads.obtain();
    if (context == null) {
      return null;
    }
    Activity call = context.statement();
    boolean isOutermost = !call.isRunning();
    if (isOutermost) {
      call.begin(
          prepared != null ? prepared : tracker.names.unknownStatement(),
          context.request(),
          true,
          System.nanoTime());
      context.naming =
          sql != null ? sql : prepared == null || dialect == Dialect.UNKNOWN ? this : null;
      context.publish();
    }
    // Any other call inside is the driver's own, or a stored procedure's.
    if (sql != null && (context.naming == (Object) sql)) {
      call.rename(sql, dialect);
    } else if (prepared != null
        && context.naming == this
        && (dialect != Dialect.UNKNOWN || call.name() == tracker.names.unknownStatement())) {
      call.rename(prepared);
      context.naming = dialect == Dialect.UNKNOWN ? this : null;
    }
    return isOutermost ? context : null;
  }

  /** Begins the wait for a connection, in the same way. A pool's own name beats its wrapper's. */
  public @Nullable ThreadContext beginWait(String poolName, boolean isItsOwn) {
    Names.Pool pool = tracker.names.poolOfConnections(poolName);
    ThreadContext context = tracker.threads.obtain();
    if (context == null) {
      return null;
    }
    Activity wait = context.statement();
    if (wait.isRunning()) {
      if (isItsOwn && context.naming instanceof Names.Pool) {
        wait.rename(pool.waiting());
        context.naming = pool;
      }
      return null;
    }
    wait.begin(pool.waiting(), context.request(), true, System.nanoTime());
    context.naming = pool;
    context.publish();
    return context;
  }

  /**
   * Ends a statement or a wait.
   *
   * @param connection what a wait has brought, if anything
   */
  public void end(ThreadContext context, @Nullable Object connection) {
    long now = System.nanoTime();
    Object naming = context.naming;
    context.naming = null;
    try {
      if (connection != null && naming instanceof Names.Pool pool) {
        // Some sources hand out one connection again and again.
        release(connection);

        tracker.beginUnder(connection, pool.busy(), context.request(), false, now);
      }
    } finally {
      context.end(context.statement(), now);
    }
  }

  /** Begins a wait for a connection that takes no thread. */
  public void beginWaitUnder(Object waiter, String poolName, Request request) {
    Name waiting = tracker.names.poolOfConnections(poolName).waiting();
    tracker.beginUnder(waiter, waiting, request, true, System.nanoTime());
  }

  /** Ends such a wait, or a connection's use, and returns its request. */
  public @Nullable Request release(@Nullable Object key) {
    Activity activity = tracker.activities.takeOldest(key);
    if (activity == null) {
      return null;
    }
    Request request = activity.request();
    activity.end(System.nanoTime(), false);
    return request;
  }
}
