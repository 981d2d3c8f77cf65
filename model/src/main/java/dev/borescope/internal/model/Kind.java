package dev.borescope.internal.model;

import static dev.borescope.internal.model.RequestLabels.DIRECTION;
import static dev.borescope.internal.model.RequestLabels.ENDPOINT;
import static dev.borescope.internal.model.RequestLabels.OUTCOME;
import static dev.borescope.internal.model.RequestLabels.PART;
import static dev.borescope.internal.model.RequestLabels.PEER;
import static dev.borescope.internal.model.RequestLabels.POOL;
import static dev.borescope.internal.model.RequestLabels.POOLED;
import static dev.borescope.internal.model.RequestLabels.STATEMENT;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a profile measures. Views and writers work from these fields, and a recording carries them,
 * so a kind needs no code but its recorder. Kinds with one id are the same kind, and they sort in
 * order of preference.
 *
 * @param id its name on the command line, in JSON and in files
 * @param title what it is called in a sentence
 * @param counted the noun for what a sample counts, whose plural ends in s
 * @param labelKeys those of the labels that its recorder sets; reports list the first one's values
 * @param originId that of the first kind that its recorder makes
 * @param hasInterval whether samples are taken at an interval of time
 * @param hasStacks if not, a sample's stack is only its thread's marker
 */
public record Kind(
    String id,
    String title,
    Unit unit,
    Shape shape,
    String counted,
    List<String> labelKeys,
    String originId,
    boolean hasInterval,
    boolean hasStacks)
    implements Comparable<Kind> {
  public static final Kind CPU =
      new Kind("cpu", "CPU", Unit.NANOS, Shape.INSTANT, "sample").atIntervals();

  public static final Kind WALL =
      new Kind("wall", "elapsed time", Unit.NANOS, Shape.STATE, "sample", LabelSet.STATE)
          .atIntervals();

  public static final Kind ALLOC =
      new Kind("alloc", "allocation", Unit.BYTES, Shape.INSTANT, "object", LabelSet.CLASS);

  public static final Kind LOCKS =
      new Kind("locks", "lock contention", Unit.NANOS, Shape.INTERVAL, "wait", LabelSet.CLASS);

  /** Time in timed methods, less that in the timed methods that they call. */
  public static final Kind TIME =
      new Kind("time", "method timing", Unit.NANOS, Shape.INSTANT, "call");

  public static final Kind CALLS =
      new Kind("calls", "call counts", Unit.COUNT, Shape.INSTANT, "call").madeWith(TIME);

  /** The part of {@link #ALLOC} that has outlived a collection and is not yet freed. */
  public static final Kind LIVE =
      new Kind("live", "live memory", Unit.BYTES, Shape.LEVEL, "object", LabelSet.CLASS)
          .madeWith(ALLOC);

  /** The time of {@link #LOCKS}, by the stack of the thread that held the lock. */
  public static final Kind HOLDERS =
      new Kind("holders", "lock holders", Unit.NANOS, Shape.INTERVAL, "sample", LabelSet.CLASS)
          .madeWith(LOCKS);

  /** Those that have ended. The requests of one sample are all about as long as their mean. */
  public static final Kind REQUESTS =
      new Kind("requests", "requests", Unit.NANOS, Shape.INTERVAL, "request", ENDPOINT, OUTCOME)
          .withoutStacks();

  public static final Kind SQL =
      new Kind("sql", "SQL", Unit.NANOS, Shape.INTERVAL, "call", STATEMENT, ENDPOINT)
          .madeWith(REQUESTS);
  public static final Kind IO =
      new Kind("io", "I/O", Unit.NANOS, Shape.INTERVAL, "call", PEER, ENDPOINT).madeWith(REQUESTS);

  /** Waiting for a pool's thread or connection. */
  public static final Kind QUEUE =
      new Kind("queue", "queueing", Unit.NANOS, Shape.INTERVAL, "wait", POOL, ENDPOINT, POOLED)
          .madeWith(REQUESTS);

  /** The time for which those were taken. */
  public static final Kind BUSY =
      new Kind("busy", "pool use", Unit.NANOS, Shape.INTERVAL, "use", POOL, ENDPOINT, POOLED)
          .madeWith(REQUESTS);

  /** The bytes of {@link #IO}. */
  public static final Kind TRAFFIC =
      new Kind(
              "traffic",
              "traffic",
              Unit.BYTES,
              Shape.INSTANT,
              "transfer",
              PEER,
              ENDPOINT,
              DIRECTION)
          .withoutStacks()
          .madeWith(REQUESTS);

  /** What the time of {@link #REQUESTS} went to, as far as that is known. */
  public static final Kind PARTS =
      new Kind("parts", "request time", Unit.NANOS, Shape.INSTANT, "part", PART, ENDPOINT)
          .withoutStacks()
          .madeWith(REQUESTS);

  /** The requests that have not ended, and their ages. */
  public static final Kind OPEN =
      new Kind("open", "open requests", Unit.NANOS, Shape.LEVEL, "request", ENDPOINT)
          .withoutStacks()
          .madeWith(REQUESTS);

  /** By the stacks that made them. */
  public static final Kind EXCEPTIONS =
      new Kind("exceptions", "exceptions", Unit.COUNT, Shape.INSTANT, "exception", LabelSet.CLASS);

  /** Memory outside the heap that is still held, by the library that asked for it. */
  public static final Kind NATIVE =
      new Kind("native", "native memory", Unit.BYTES, Shape.LEVEL, "block", "library");

  /** What a GC log has in place of a profile. A recording has its pauses beside its kinds. */
  public static final Kind PAUSES =
      new Kind("pauses", "GC pauses", Unit.NANOS, Shape.INTERVAL, "pause", "collection", "cause")
          .withoutStacks();

  /** Those that this release records, in order of preference. */
  public static final List<Kind> BUILT_IN =
      List.of(
          CPU,
          WALL,
          ALLOC,
          LOCKS,
          TIME,
          CALLS,
          LIVE,
          HOLDERS,
          REQUESTS,
          SQL,
          IO,
          QUEUE,
          BUSY,
          TRAFFIC,
          PARTS,
          OPEN,
          EXCEPTIONS,
          NATIVE);

  /** What a value measures. */
  public enum Unit {
    NANOS,
    BYTES,
    /** How many there were of what the kind counts. */
    COUNT
  }

  /** How a sample lies in time. */
  public enum Shape {
    /** It happened at one moment. */
    INSTANT,
    /** It has a start and a length. */
    INTERVAL,
    /** It lasts until its thread's next sample of the kind. */
    STATE,
    /** It raises or lowers an amount, which stays until the next change. */
    LEVEL
  }

  /** One that has stacks, and a recorder of its own. */
  public Kind(
      String id, String title, Unit unit, Shape shape, String counted, String... labelKeys) {
    this(id, title, unit, shape, counted, List.of(labelKeys), id, false, true);
  }

  public Kind atIntervals() {
    return new Kind(id, title, unit, shape, counted, labelKeys, originId, true, hasStacks);
  }

  public Kind withoutStacks() {
    return new Kind(id, title, unit, shape, counted, labelKeys, originId, hasInterval, false);
  }

  public Kind madeWith(Kind first) {
    return new Kind(id, title, unit, shape, counted, labelKeys, first.id, hasInterval, hasStacks);
  }

  public static @Nullable Kind builtIn(String id) {
    for (Kind kind : BUILT_IN) {
      if (kind.id.equals(id)) {
        return kind;
      }
    }
    return null;
  }

  /**
   * One that a file describes, with its keys separated by commas. Its words are checked here, since
   * views print them as they are.
   *
   * @return null if its unit or shape is unknown to this release
   * @throws IllegalArgumentException if a word is not plain
   */
  public static @Nullable Kind described(
      String id,
      String title,
      String unit,
      String shape,
      String counted,
      String keys,
      String originId,
      boolean hasInterval,
      boolean hasStacks) {
    String names = String.join(" ", id, originId, keys);
    if (!names.matches("([a-z][\\w-]{0,39} ){2}([\\w.-]{1,40}+,?){0,32}")
        || !(title + '\n' + counted).matches("[\\p{L}\\d /'-]{1,60}\n[\\p{L} -]{1,30}")) {
      throw new IllegalArgumentException("a kind has a malformed name");
    }
    try {
      return new Kind(
          id,
          title,
          Unit.valueOf(unit),
          Shape.valueOf(shape),
          counted,
          keys.isEmpty() ? List.of() : List.of(keys.split(",", 0)),
          originId,
          hasInterval,
          hasStacks);
    } catch (IllegalArgumentException ofALaterRelease) {
      return null;
    }
  }

  /** Whether one recorder makes both. */
  public boolean isMadeWith(Kind other) {
    return originId.equals(other.originId);
  }

  /** The key of its own label. A kind without one gets a plain word, for other tools' labels. */
  public String labelKey() {
    return labelKeys.isEmpty() ? "label" : labelKeys.get(0);
  }

  /** The set with only its own label, which may be empty. */
  public LabelSet labelled(String value) {
    return LabelSet.EMPTY.with(labelKey(), value);
  }

  @Override
  public int compareTo(Kind other) {
    int byRank = Integer.compareUnsigned(BUILT_IN.indexOf(this), BUILT_IN.indexOf(other));
    return byRank != 0 ? byRank : id.compareTo(other.id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Kind kind && id.equals(kind.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return id;
  }
}
