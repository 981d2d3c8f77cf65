package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import org.jspecify.annotations.Nullable;

/**
 * Finds the thread that kept a safepoint waiting. The others stop at once, so it is the one whose
 * CPU samples go on. A thread in a native method goes on too, but nobody waits for it.
 */
final class LateThreads {
  /** Enough for the feed's longest wait on a busy machine. */
  private static final int KEPT = 4096;

  /** A shorter wait has the samples of threads that were merely about to stop. */
  private static final long SHORTEST_NANOS = 4_000_000;

  private final StackTree stacks;
  private final @Nullable Sample[] recent = new Sample[KEPT];
  private int next;

  LateThreads(StackTree stacks) {
    this.stacks = stacks;
  }

  void add(Sample cpu) {
    recent[next] = cpu;
    next = (next + 1) % KEPT;
  }

  /** Returns the wait with that thread and its stack, or as it is if none was seen. */
  Sample blame(Sample wait) {
    Sample late = null;
    for (int at = 0; wait.nanos() >= SHORTEST_NANOS && at < KEPT; at++) {
      Sample cpu = recent[at];
      if (cpu != null
          && cpu.time() > (late == null ? wait.time() + wait.nanos() / 2 : late.time())
          && cpu.time() < wait.time() + wait.nanos()
          && mustStop(cpu.stack())) {
        late = cpu;
      }
    }
    return late == null
        ? wait
        : new Sample(
            wait.kind(),
            wait.time(),
            wait.nanos(),
            late.thread(),
            late.stack(),
            wait.labels(),
            null,
            wait.count(),
            wait.value());
  }

  private boolean mustStop(int stack) {
    boolean inJvm = false;
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      Frame frame = stacks.leaf(node);
      if (frame.kind().isJava()) {
        return inJvm || frame.kind() != FrameKind.NATIVE_METHOD;
      }
      inJvm |= frame.method().file().endsWith("libjvm.so");
    }
    return false;
  }
}
