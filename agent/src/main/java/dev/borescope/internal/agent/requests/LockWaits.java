package dev.borescope.internal.agent.requests;

import java.util.Arrays;

/**
 * Remembers the latest waits for locks, so that those of one request's parallel threads count once.
 * A sampled wait is longer than it was, and may reach back over its own thread's earlier ones,
 * which therefore take nothing from it. For the feed's thread. Times are {@link System#nanoTime}s.
 */
final class LockWaits {
  /** About a second's samples at their highest rate. A long wait comes in shorter pieces. */
  static final int REMEMBERED = 1024;

  private final long[] requests = new long[REMEMBERED];
  private final long[] threads = new long[REMEMBERED];
  private final long[] starts = new long[REMEMBERED];
  private final long[] ends = new long[REMEMBERED];
  private int next;

  // From the start of the wait that is being added.
  private final long[] overlapStarts = new long[REMEMBERED];
  private final long[] overlapEnds = new long[REMEMBERED];

  /** Returns for how much of this wait no other thread of the request is known to have waited. */
  long add(long request, long thread, long start, long end) {
    long length = Math.max(0, end - start);
    int count = 0;
    for (int index = 0; index < REMEMBERED; index++) {
      if (requests[index] == request && threads[index] != thread) {
        overlapStarts[count] = Math.max(0, starts[index] - start);
        overlapEnds[count] = Math.min(length, ends[index] - start);
        count += overlapStarts[count] < overlapEnds[count] ? 1 : 0;
      }
    }
    long alone = length - lengthOfOverlaps(count);
    if (alone > 0) {
      requests[next] = request;
      threads[next] = thread;
      starts[next] = start;
      ends[next] = end;
      next = (next + 1) % REMEMBERED;
    }
    return alone;
  }

  /** What stretches cover together does not depend on which start has which end. */
  private long lengthOfOverlaps(int count) {
    Arrays.sort(overlapStarts, 0, count);
    Arrays.sort(overlapEnds, 0, count);
    long covered = 0;
    long until = 0;
    for (int index = 0; index < count; index++) {
      covered += overlapEnds[index] - Math.max(until, overlapStarts[index]);
      until = overlapEnds[index];
    }
    return covered;
  }
}
