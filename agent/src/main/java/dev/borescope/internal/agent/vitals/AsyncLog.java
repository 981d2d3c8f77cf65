package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.agent.platform.KernelThreads;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.StartUp;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Under {@code -Xlog:async}, a change to the JVM's log waits until all earlier lines are written,
 * and no safepoint can be reached meanwhile. So none may be made while their writer is held up.
 */
final class AsyncLog {
  private static final String WRITER = "AsyncLog Thread";

  /** It is among the JVM's first. */
  private static final int FIRST_THREADS = 256;

  private static final int LOOKS = 20;
  private static final long LOOK_NANOS = 5_000_000;

  /** The numbers of {@code futex} on x86-64 and aarch64. An idle writer waits in that. */
  private static final List<Long> WAITING = List.of(202L, 98L);

  private AsyncLog() {}

  /** False if there is a writer, and it is not seen to be idle. */
  static boolean mayBeChanged() {
    int writer = StartUp.isInProgress() ? 0 : findWriter();
    for (int look = 0; writer > 0 && look < LOOKS; look++) {
      if (WAITING.contains(
          Figures.after(Figures.read("/proc/self/task/" + writer + "/syscall"), ""))) {
        return true;
      }
      LockSupport.parkNanos(LOOK_NANOS);
    }
    return writer == 0;
  }

  /** Zero if there is none, and negative if that is not known. */
  private static int findWriter() {
    try {
      int[] tids = new int[FIRST_THREADS];
      int count = Math.min(tids.length, Linux.listThreads(tids));
      for (int at = 0; at < count; at++) {
        if (WRITER.equals(KernelThreads.name(tids[at]))) {
          return tids[at];
        }
      }
      return 0;
    } catch (IOException | SecurityException unreadable) {
      return -1;
    }
  }
}
