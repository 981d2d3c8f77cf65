package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.agent.trace.RunningTrace;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.memory.FullHeap;
import org.jspecify.annotations.Nullable;

/**
 * Marks a thread while it does a watch's work, in which it may run the JDK's code: no watch and no
 * trace sees those calls. Outside such work, what a probe reaches calls only intrinsics, since any
 * other method may have probes itself.
 */
final class AgentWork extends ThreadStateTable.Entry {
  /** It has a thread only during its work, so it keeps none from being collected. */
  private static final ThreadStateTable<AgentWork> WORKING = new ThreadStateTable<>();

  private int depth = 1;
  private @Nullable RunningTrace muted;

  private AgentWork(Thread thread) {
    super(thread);
  }

  /** Null if the thread is at such work already, or is still being attached. */
  static @Nullable AgentWork begin() {
    Thread thread = Thread.currentThread();
    if (WORKING.find(thread) != null || RawAccess.idOf(thread) == 0) {
      return null;
    }
    FullHeap.check();
    AgentWork work = new AgentWork(thread);
    if (!WORKING.add(work)) {
      return null;
    }
    try {
      RunningTrace trace = TraceRecorder.running();
      if (trace != null) {
        trace.mute(true);
        work.muted = trace;
      }
      return work;
    } catch (RuntimeException | Error e) {
      work.end();
      throw e;
    }
  }

  /** For the class hook, which may run inside other work. It never throws for want of heap. */
  static void nest(boolean begins) {
    AgentWork work = WORKING.find(Thread.currentThread());
    if (work != null && begins) {
      work.depth++;
    } else if (work != null) {
      work.end();
    } else if (begins) {
      try {
        begin();
      } catch (OutOfMemoryError e) {
        FullHeap.met(e);
      }
    }
  }

  /** The trace that was running as the work began. */
  @Nullable RunningTrace trace() {
    return muted;
  }

  void end() {
    if (--depth == 0) {
      try {
        if (muted != null) {
          muted.mute(false);
        }
      } finally {
        WORKING.remove(this);
      }
    }
  }
}
