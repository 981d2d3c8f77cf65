package dev.borescope.internal.model.history;

import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.ThreadIdentity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a trace says of one thread: the calls that it ended inside, and its last events. */
public final class Track {
  /** No real stack is deeper. A trace of entries without exits would be. */
  private static final int MAX_DEPTH = 1 << 16;

  /**
   * An event, and for the end of a call whose entry is known, how long that took.
   *
   * @param nanos negative otherwise
   */
  public record Step(Moment moment, long nanos) {}

  /** A call in progress. */
  static final class Open {
    final Moment entry;

    /** When it was first known to be in progress, which is later than its entry if that is lost. */
    final long seenAt;

    /** In the profile's tree: that of the innermost method at or outside this call. */
    int node;

    boolean recursive;

    Open(Moment entry, long seenAt) {
      this.entry = entry;
      this.seenAt = seenAt;
    }
  }

  final List<Open> open = new ArrayList<>();
  private final Deque<Step> recent = new ArrayDeque<>(2);
  private final @Nullable CallProfile profile;
  final @Nullable CallLog log;
  private final int keep;
  ThreadIdentity thread;
  long lastTime;
  boolean ended;
  boolean doubtful;
  private int depth;
  private long events;
  private long earlierEvents;

  /** The thread's own count of its events, which shows where some are missing. */
  private long serial;

  /** For the profile: when the innermost method last changed. */
  long accountedUntil;

  /** For the log. */
  int lane = -1;

  Track(ThreadIdentity thread, int keep, @Nullable CallProfile profile, @Nullable CallLog log) {
    this.log = log;
    this.thread = thread;
    this.keep = keep;
    this.profile = profile;
  }

  public ThreadIdentity thread() {
    return thread;
  }

  /**
   * The entries of the calls in progress, outermost first. Their depths show any that are missing.
   */
  public List<Moment> inside() {
    return open.stream().map(call -> call.entry).toList();
  }

  /** How many calls were in progress, known or not. */
  public int depth() {
    return depth;
  }

  /** The oldest first. */
  public List<Step> recent() {
    return List.copyOf(recent);
  }

  public long events() {
    return events;
  }

  /** How many of its events are known to have been overwritten. */
  public long earlierEvents() {
    return earlierEvents;
  }

  public long lastTime() {
    return lastTime;
  }

  public boolean hasEnded() {
    return ended;
  }

  /** Whether later events of this virtual thread, on another carrier, may have been overwritten. */
  public boolean isDoubtful() {
    return doubtful;
  }

  /** Takes the thread's own word for where it is, as each of its buffers begins. */
  void resume(long time, List<Moment> entries, int newDepth, long eventsBefore) {
    if (newDepth == Moment.UNKNOWN_DEPTH) {
      return;
    }
    if (eventsBefore > serial) {
      earlierEvents += eventsBefore - serial;
      closeFrom(0, lastTime, null);
      recent.clear();
    }
    serial = eventsBefore;
    closeFrom(newDepth, lastTime, null);
    for (Moment entry : entries) {
      if (open.isEmpty() || entry.depth() > innermost().entry.depth()) {
        push(new Open(entry, time));
      }
    }
    depth = newDepth;
  }

  /** An event from the shared exception buffer says nothing of the thread's calls. */
  void addAside(Moment moment) {
    remember(moment.depth() == Moment.UNKNOWN_DEPTH ? moment.atDepth(depth) : moment, -1);
  }

  void add(Moment given) {
    Moment moment = given.depth() == Moment.UNKNOWN_DEPTH ? given.atDepth(depthOf(given)) : given;
    boolean ends = moment.type() == Moment.Type.RETURN || moment.type() == Moment.Type.THROW;
    closeFrom(moment.depth() + (ends ? 1 : 0), lastTime, null);
    long nanos = -1;
    if (ends && !open.isEmpty() && innermost().entry.depth() == moment.depth()) {
      nanos = moment.time() - innermost().entry.time();
      closeFrom(moment.depth(), moment.time(), moment);
    }
    depth = moment.depth();
    if (moment.type() == Moment.Type.CALL && open.size() < MAX_DEPTH) {
      push(new Open(moment, moment.time()));
      depth++;
    }
    if (!moment.tracepoint().isEmpty()) {
      serial++;
      remember(moment, nanos);
    }
  }

  void end() {
    closeFrom(0, lastTime, null);
    depth = 0;
    ended = true;
  }

  private void remember(Moment moment, long nanos) {
    events++;
    if (log != null && moment.type() == Moment.Type.EVENT) {
      log.add(this, moment, moment.time(), null);
    }
    lastTime = Math.max(lastTime, moment.time());
    if (keep > 0) {
      if (recent.size() == keep) {
        recent.removeFirst();
      }
      recent.add(new Step(moment, nanos));
    }
  }

  /** An exit belongs to the innermost entry of its method, if one is near. */
  private int depthOf(Moment moment) {
    if (moment.type() == Moment.Type.RETURN || moment.type() == Moment.Type.THROW) {
      for (int index = open.size() - 1; index >= Math.max(0, open.size() - 64); index--) {
        if (Objects.equals(open.get(index).entry.method(), moment.method())) {
          return open.get(index).entry.depth();
        }
      }
    }
    return open.isEmpty() ? 0 : innermost().entry.depth() + 1;
  }

  private Open innermost() {
    return open.get(open.size() - 1);
  }

  private void push(Open call) {
    if (profile != null) {
      profile.begin(this, call);
    }
    open.add(call);
  }

  private void closeFrom(int level, long time, @Nullable Moment exit) {
    while (!open.isEmpty() && innermost().entry.depth() >= level) {
      if (profile != null) {
        profile.end(this, innermost(), time, exit != null);
      }
      if (log != null) {
        log.add(this, innermost().entry, time, exit);
      }
      open.remove(open.size() - 1);
    }
  }
}
