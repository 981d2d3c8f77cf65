package dev.borescope.internal.model;

import java.util.List;

/**
 * What a recording says of the JVM itself, in the form of samples. These are evidence for findings,
 * and no view offers them as profiles.
 */
public final class JvmKinds {
  /** The label of what the JVM stopped for. */
  public static final String OPERATION = "operation";

  /** Its value where a log does not say, so that collections are among them. */
  public static final String ANY_OPERATION = "any operation";

  public static final String CAUSE = "cause";

  /** The label with the name of the thread that has the lock. */
  public static final String HOLDER = "holder";

  private static final String ORIGIN = "jvm";

  /** Each time that the JVM stopped all threads, from its asking them to. */
  public static final Kind SAFEPOINTS = timed("safepoints", "safepoint", OPERATION);

  /** The part of that until the last had stopped. A reader adds that thread and its stack. */
  public static final Kind REACHING = timed("reaching", "safepoint", OPERATION);

  /** Collections that run beside the application. */
  public static final Kind CYCLES = timed("cycles", "collection", OPERATION, CAUSE);

  /** A thread's waits for such a collection to free memory. */
  public static final Kind STALLS = timed("stalls", "stall");

  public static final Kind GC_CALLS = counted("gc-calls", "call");
  public static final Kind STARTS = counted("starts", "thread");

  /** Of a method's compiled code, from its sixth on, by the stack that caused each. */
  public static final Kind DISCARDS = counted("discards", "discard", "method");

  /** A value is a reading of the {@link Gauge} that its label names. */
  public static final Kind GAUGES = counted("gauges", "reading", "gauge");

  /** As {@link Kind#LOCKS} and {@link Kind#HOLDERS}, from looks at the threads. */
  public static final Kind BLOCKED = timed("blocked", "sample", LabelSet.CLASS);

  public static final Kind BLOCKING = timed("blocking", "sample", LabelSet.CLASS);

  /** Each thread of a cycle of waits. */
  public static final Kind DEADLOCKS = timed("deadlocks", "sample", LabelSet.CLASS, HOLDER);

  /** The time that tasks spent in a pool's queue, from looks at its length. */
  public static final Kind BACKLOG = timed("backlog", "look", RequestLabels.POOL);

  /** The bytes that one walk of the heap found under a field, if it saw them all. */
  public static final Kind KEPT = sized("kept", Kind.Shape.INSTANT);

  /**
   * A sampled object that such a walk found under a field, with the stack that allocated it. It
   * lasts from then until the walk, or from the file's start if the walk may have missed older
   * ones.
   */
  public static final Kind FOUND = sized("found", Kind.Shape.INTERVAL);

  private JvmKinds() {}

  public static boolean includes(Kind kind) {
    return kind.originId().equals(ORIGIN);
  }

  private static Kind timed(String id, String counted, String... keys) {
    return new Kind(
        id, id, Kind.Unit.NANOS, Kind.Shape.INTERVAL, counted, List.of(keys), ORIGIN, false, true);
  }

  private static Kind sized(String id, Kind.Shape shape) {
    return new Kind(
        id, id, Kind.Unit.BYTES, shape, "sample", List.of("field"), ORIGIN, false, true);
  }

  private static Kind counted(String id, String counted, String... keys) {
    return new Kind(
        id, id, Kind.Unit.COUNT, Kind.Shape.INSTANT, counted, List.of(keys), ORIGIN, false, true);
  }
}
