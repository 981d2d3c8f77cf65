package dev.borescope.internal.formats.gclog;

import static dev.borescope.internal.formats.gclog.Figures.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Frame;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One JVM's part of a GC log, which becomes one source. It turns what the log says into the pauses,
 * gauges and samples that a recording has, and keeps nothing that grows with the log.
 */
final class LoggedRun {
  private static final ThreadIdentity JVM = ThreadIdentity.named(ThreadIdentity.JVM);

  /** A log whose first line is this early is taken to be whole, from the JVM's start. */
  private static final long YOUNG_NANOS = 60_000_000_000L;

  /** Longer than a day is no pause but damage, and sums of such would overflow. */
  private static final long LONGEST_NANOS = 86_400_000_000_000L;

  /**
   * A full collection that leaves this much of the heap in use would have enlarged it if it could.
   */
  private static final double CRAMPED_SHARE = 0.85;

  /** Serial and Parallel keep up to this much of the stated limit for survivors. */
  private static final double RESERVED_SHARE = 0.15;

  final Import file;
  String collector = "";
  String version = "";

  /** Whether it is known to have been logged from the JVM's start. */
  boolean isFromStart;

  private final Gauges gauges;
  private final int stack;

  private Stamp last = Stamp.NONE;
  private long dateOfStart;
  private long first = UNKNOWN;
  private long now;
  private long end;
  private long longestGap;
  private boolean hasContent;
  private boolean hasPauses;
  private long damaged;

  private long statedLimit;
  private long usableLimit;
  private long greatestSize;
  private int greatestPercent;

  /** Later lines may add to it. */
  private @Nullable LoggedPause pending;

  /**
   * Whether the old generation has been marked, and the collections that clear it are yet to end.
   */
  private boolean isMarked;

  private @Nullable LoggedPause clearing;

  LoggedRun(Profiles profiles, String name) {
    file = new Import(profiles, name);
    gauges = profiles.gaugesOf(name);
    stack = profiles.stacks().add(List.of(Frame.thread(JVM.name())));
  }

  boolean hasContent() {
    return hasContent;
  }

  /** Whether a line cannot be this JVM's next, since its clock has gone back. */
  boolean isBefore(Stamp stamp) {
    return (stamp.uptime() != UNKNOWN && last.uptime() != UNKNOWN)
        ? stamp.uptime() < last.uptime() - Math.min(YOUNG_NANOS, last.uptime() / 2)
        : (stamp.date() != UNKNOWN && stamp.date() < last.date() - YOUNG_NANOS);
  }

  /** Whether a file that begins at this time leaves too long a silence to be the next of a set. */
  boolean isLongBefore(Stamp stamp) {
    return last.isKnown() && timeOf(stamp) - end > Math.max(YOUNG_NANOS, 10 * (double) longestGap);
  }

  /** Sets the clock. A line without a time is taken to be as late as the one before. */
  void at(Stamp stamp) {
    if (!stamp.isKnown()) {
      return;
    }
    if (stamp.date() != UNKNOWN && stamp.uptime() != UNKNOWN) {
      dateOfStart = stamp.date() - stamp.uptime();
    }
    now = timeOf(stamp);
    if (first == UNKNOWN) {
      first = isFromStart && stamp.uptime() != UNKNOWN ? Math.max(0, now - stamp.uptime()) : now;
      end = now;
    }
    longestGap = Math.max(longestGap, now - end);
    end = Math.max(end, now);
    last = stamp;
  }

  /** For a log with no heading that would tell. */
  void startsAt(Stamp stamp) {
    isFromStart |= stamp.uptime() != UNKNOWN && stamp.uptime() < YOUNG_NANOS;
  }

  private long timeOf(Stamp stamp) {
    return stamp.date() == UNKNOWN ? Math.max(0, dateOfStart + stamp.uptime()) : stamp.date();
  }

  /** For an entry whose time is that of its start. */
  void advance(long nanos) {
    now += Math.min(nanos, LONGEST_NANOS);
  }

  /** Nanoseconds since 1970 or, in a log without dates, since the JVM started. */
  long now() {
    return now;
  }

  void limit(long bytes) {
    statedLimit = bytes;
  }

  void damaged() {
    damaged++;
  }

  @Nullable LoggedPause pending() {
    return pending;
  }

  /** Replaces the latest pause. */
  void amend(LoggedPause pause) {
    pending = pause;
  }

  void pause(LoggedPause pause) {
    flush();
    if (pause.nanos() > LONGEST_NANOS) {
      damaged++;
    } else {
      pending = pause;
      hasContent = true;
    }
  }

  /** The old generation's garbage is known, so the next collections leave only what is live. */
  void marked() {
    flush();
    isMarked = true;
  }

  /** What a collection that ran beside the application has left. */
  void collected(long time, HeapChange heap, boolean isWhole) {
    flush();
    hasContent = true;
    addSizes(time, heap);
    gauges.add(Gauge.HEAP_AFTER_GC, time, heap.after());
    gauges.add(Gauge.HEAP_LIMIT, time, limit());
    if (isWhole) {
      gauges.add(Gauge.HEAP_LIVE, time, heap.after());
    }
  }

  void metaspace(long bytes) {
    gauges.add(Gauge.METASPACE, now, bytes);
  }

  void calledFor() {
    file.add(new Sample(JvmKinds.GC_CALLS, timed(now), JVM, stack, LabelSet.EMPTY, 1, 1));
  }

  /** One that ends now. */
  void span(Kind kind, long nanos, LabelSet labels) {
    span(kind, now - nanos, nanos, labels);
  }

  /** One that ends now. */
  void safepoint(String operation, long nanos, long reachingNanos) {
    LabelSet labels = JvmKinds.SAFEPOINTS.labelled(operation);
    span(JvmKinds.SAFEPOINTS, nanos, labels);
    span(JvmKinds.REACHING, now - nanos, Math.min(nanos, reachingNanos), labels);
  }

  private void span(Kind kind, long start, long nanos, LabelSet labels) {
    if (nanos > LONGEST_NANOS) {
      damaged++;
      return;
    }
    hasContent = true;
    if (first != UNKNOWN) {
      first = Math.max(0, Math.min(first, start));
      end = Math.max(end, start + nanos);
    }
    file.add(new Sample(kind, timed(start), nanos, JVM, stack, labels, null, 1, nanos));
  }

  private long timed(long time) {
    return first == UNKNOWN ? Sample.NO_TIME : Math.max(0, time);
  }

  private void flush() {
    LoggedPause pause = pending;
    if (pause == null) {
      return;
    }
    pending = null;
    hasPauses = true;
    long start = first == UNKNOWN ? 0 : Math.max(0, pause.start());
    HeapChange heap = pause.freesMemory() ? pause.heap() : null;
    if (heap != null) {
      addSizes(start, heap);
      addLive(pause, start + pause.nanos(), heap);
    }
    span(
        Kind.PAUSES,
        start,
        pause.nanos(),
        Kind.PAUSES.labelled(pause.name()).with(JvmKinds.CAUSE, pause.cause()));
    file.profiles.addPause(
        new Pause(
            file.name,
            start,
            pause.nanos(),
            1,
            pause.nanos(),
            pause.name(),
            pause.cause(),
            heap == null ? 0 : heap.after(),
            heap == null ? 0 : limit()));
  }

  private void addSizes(long time, HeapChange heap) {
    gauges.add(Gauge.HEAP, time, heap.before());
    if (heap.committed() != UNKNOWN) {
      gauges.add(Gauge.HEAP_COMMITTED, time, heap.committed());
      greatestSize = Math.max(greatestSize, heap.committed());
      usableLimit = usableLimit > 0 ? Math.max(usableLimit, heap.committed()) : 0;
    } else if (heap.percent() > greatestPercent) {
      // The greatest share is the least rounded.
      greatestPercent = heap.percent();
      greatestSize = 100 * heap.before() / heap.percent();
    }
  }

  /** After marking, G1 has one young collection and then its mixed ones; CMS has swept already. */
  private void addLive(LoggedPause pause, long time, HeapChange heap) {
    if (pause.name().equals(LoggedPause.FULL)) {
      gauges.add(Gauge.HEAP_LIVE, time, heap.after());
      boolean isCramped =
          heap.after() >= CRAMPED_SHARE * heap.committed()
              && heap.committed() >= (1 - RESERVED_SHARE) * Math.max(statedLimit, greatestSize);
      usableLimit = isCramped ? heap.committed() : 0;
      clearing = null;
    } else if (clearing != null && !pause.name().equals(LoggedPause.MIXED)) {
      long ended = Math.max(0, clearing.start()) + clearing.nanos();
      gauges.add(Gauge.HEAP_LIVE, ended, requireNonNull(clearing.heap()).after());
      clearing = isMarked ? pause : null;
    } else if (isMarked || clearing != null) {
      clearing = pause;
    }
    isMarked = false;
  }

  private long limit() {
    return usableLimit > 0 ? usableLimit : statedLimit > 0 ? statedLimit : greatestSize;
  }

  void finish(boolean isCutOff) {
    flush();
    boolean hidesPauses = !hasPauses && gauges.of(Gauge.HEAP_AFTER_GC).size() > 0;
    if (!hidesPauses) {
      file.profiles.watchPauses(file.name);
    }
    Import.Part part = file.part(Kind.PAUSES);
    part.warnIf(
        hidesPauses,
        "The log leaves out this collector's pauses; log with -Xlog:gc* to have them.");
    part.warnIf(
        first == UNKNOWN && hasContent,
        "The log has no times, so neither the pauses' share of the time nor the heap's growth is"
            + " known; log with the decoration uptime, or with -XX:+PrintGCTimeStamps.");
    part.warnIf(
        statedLimit == 0 && greatestSize > 0 && greatestPercent == 0,
        "The log does not state the heap's limit, so its greatest size stands in for that.");
    part.warnIf(damaged > 0, "Entries that are damaged are left out: " + damaged + ".");
    part.warnIf(isCutOff, "The log is cut off within its last entry, which is left out.");
    file.complete = !isCutOff;
    file.program = collector.isEmpty() ? "GC log" : "GC log of " + collector;
    file.jvm = version;
    if (first != UNKNOWN) {
      file.start = Instant.EPOCH.plusNanos(first);
      file.durationNanos = end - first;
    }
    file.finish();
  }
}
