package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.ThreadStacks;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.recording.bore.Measurement;
import dev.borescope.jvmti.JvmtiException;
import java.util.ArrayList;
import java.util.List;

/** Writes the time of waits that are still in progress. Those of a deadlock never end. */
final class LongWaits {
  private static final long LONG_WAIT_NANOS = 100_000_000;

  /** Bounds a round's work, and the file's growth, where thousands of threads wait. */
  private static final int MAX_PER_ROUND = 256;

  private final Output output;
  private int round;

  LongWaits(Output output) {
    this.output = output;
  }

  /** With too many waits, each one written stands for those next to it in the list. */
  void write(List<Wait> waits, long now, boolean last) {
    List<Wait> due = new ArrayList<>();
    for (Wait wait : waits) {
      if (last || wait.predatesSegment || now - wait.start > LONG_WAIT_NANOS) {
        due.add(wait);
      }
    }
    int stride = 1 + due.size() / MAX_PER_ROUND;
    round++;
    for (int from = 0; from < due.size(); from += stride) {
      List<Wait> group = due.subList(from, Math.min(due.size(), from + stride));
      // Any member is as likely as another to be the one, so no stack is favoured.
      write(group.get((((round + from) * 0x9E3779B9) >>> 8) % group.size()), group, now, last);
    }
  }

  private void write(Wait example, List<Wait> group, long now, boolean last) {
    if (example.stack < 0) {
      example.stack = stackOf(example, last);
      if (example.stack < 0) {
        return;
      }
    }
    ThreadIdentity thread = ThreadIds.identityOf(example.thread);
    LabelSet lock = Kind.LOCKS.labelled(example.label());
    long older = 0;
    for (Wait wait : group) {
      older += wait.predatesSegment ? 1 : 0;
      wait.predatesSegment = false;
    }
    if (older > 0) {
      output.measureForNewcomers(
          new Measurement(Kind.LOCKS, now, thread, lock, older, 0, 0), example.stack);
    }
    long count = 0;
    long nanos = 0;
    for (Wait wait : group) {
      long from = wait.claimUntil(now);
      count += from == wait.start ? 1 : 0;
      nanos += now - from;
    }

    output.measure(
        new Measurement(Kind.LOCKS, now, thread, lock, count, nanos, 0),
        example.stack,
        output.contextOf(example.thread));
  }

  /** Returns -1 for a thread that has moved on, and so will claim its own time. */
  private int stackOf(Wait wait, boolean last) {
    try {
      int stack = output.threadStacks().ofWaiter(wait.thread);
      if (!wait.ended && stack != ThreadStacks.MOVING) {
        return stack;
      }
    } catch (JvmtiException ended) {
      // As if it had moved on.
    }
    return last ? output.stacks.missed() : -1;
  }
}
