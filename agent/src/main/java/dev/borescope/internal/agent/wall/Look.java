package dev.borescope.internal.agent.wall;

import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.recording.bore.RawSample;
import org.jspecify.annotations.Nullable;

/** What one look found a thread doing. Its stack may come later. */
final class Look {
  static final int PENDING = -1;

  String label;

  /** The time of the recording from which it counts. */
  final long since;

  /** A {@link System#nanoTime}. A stack taken earlier is some other look's. */
  final long madeAt;

  /** Whether the stack is to come from the thread's timer, and not from a walk. */
  boolean awaitsTimer;

  /** Whether its clock has advanced since the look before. */
  boolean hasMoved;

  int stack = PENDING;

  /** The virtual thread that the stack belongs to, if any, and the method that pins it. */
  @Nullable ThreadIdentity virtual;

  String pin = "";

  @Nullable SampleContext context;

  Look(String label, long since, long madeAt) {
    this.label = label;
    this.since = since;
    this.madeAt = madeAt;
  }

  /**
   * The carrier's state was read a moment earlier, so of a virtual thread only the walk can tell.
   */
  void answer(RawSample sample, int found, @Nullable SampleContext itsContext) {
    context = itsContext;
    stack = found;
    awaitsTimer = false;
    virtual = sample.virtual();
    pin = sample.pin();
    if (!pin.isEmpty()) {
      label = ThreadStates.PINNED;
    } else if (virtual != null
        && !label.equals(ThreadStates.IN_NATIVE)
        && !label.equals(ThreadStates.IN_JVM)) {
      label = ThreadStates.RUNNING;
    }
  }
}
