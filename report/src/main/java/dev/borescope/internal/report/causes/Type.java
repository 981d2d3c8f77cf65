package dev.borescope.internal.report.causes;

/** A sort of cause, and what is usually done about it. */
public enum Type {
  CPU("cpu", "Do that work less often, cache its result, or use a cheaper algorithm."),
  REPEATED_STATEMENT(
      "repeated-statement",
      "Fetch the rows in one statement, with a join or IN, or send them as a batch."),
  SLOW_STATEMENT(
      "slow-statement",
      "Read the statement's plan; it usually lacks an index, or waits for another's row locks."),
  CONNECTION_POOL(
      "connection-pool",
      "Give connections back before slow work and on every path; a larger pool helps only then."),
  SLOW_PEER(
      "slow-peer",
      "Find out why the peer is slow; meanwhile set a timeout, and cache or overlap the calls."),
  EXECUTOR("executor", "Give the pool more threads or shorter tasks, and bound its queue."),
  EVENT_LOOP(
      "event-loop", "Move that work to a pool of workers, or use a call that does not block."),
  LOCK("lock", "Do the slow work outside the lock, or split the lock."),
  DEADLOCK(
      "deadlock", "Take those locks in one order everywhere; only a restart frees these threads."),
  STUCK(
      "deadlock",
      "Let go of the read lock before asking for its write lock; only a restart frees these threads."),
  PINNED(
      "pinned",
      "Block outside synchronized and native code, or use a ReentrantLock; from JDK 24 monitors do not pin."),
  SAFEPOINT(
      "safepoint",
      "Split the loop or the copy into pieces, or run with -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000."),
  OPERATIONS("safepoint", "Ask the JVM for that less often."),
  ALLOCATION(
      "allocation",
      "Reuse those objects or make fewer; a larger young generation makes collections rarer."),
  PAUSES(
      "pauses",
      "Give the heap more room, or use a concurrent collector; --alloc shows who fills it."),
  EXPLICIT_GC("explicit-gc", "Remove the call, or run with -XX:+DisableExplicitGC."),
  HEAP(
      "heap", "Bound or clear whatever keeps those objects; 'heap dump' and 'heap leaks' name it."),
  NATIVE(
      "native",
      "Close, end or free what that line makes, or reuse it; the collector does not see this memory."),
  THREADS("threads", "Share one bounded pool, or shut down each one that is made."),
  EXCEPTIONS(
      "exceptions", "Test for the case instead of throwing, or throw without a stack trace."),
  DEOPTIMISATION(
      "deoptimisation",
      "Keep what changes in a field, not in a call site, a switch point or a new class."),
  CODE_CACHE(
      "code-cache", "Raise -XX:ReservedCodeCacheSize, and leave -XX:+UseCodeCacheFlushing on."),
  THROTTLING("throttling", "Raise the container's CPU limit, or run fewer busy threads."),
  WAITING("waiting", "Shorten that wait, or let other work go on during it."),
  ENDPOINT("endpoint", "Look at it alone, with 'report --where endpoint=...'."),
  OPEN_REQUEST("open-request", "Give whatever it waits for a timeout.");

  /** Its name in JSON. */
  public final String id;

  public final String remedy;

  Type(String id, String remedy) {
    this.id = id;
    this.remedy = remedy;
  }
}
