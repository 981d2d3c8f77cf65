package dev.borescope.internal.agent.wall;

import org.jspecify.annotations.Nullable;

/** A Java thread, and what the sampler last knew of it. Times are the recording's. */
final class WallThread {
  final Thread thread;
  final int tid;
  final long startedAt;

  /** Its clock and state at the last look. While neither changes, its stack cannot have. */
  long cpuNanos = -1;

  Thread.@Nullable State state;

  /** Whether it has moved since the current window began. */
  boolean moved = true;

  // The looks whose stacks are yet to come out of the ring. A signal's may come after a later walk.
  @Nullable Look signalled;
  @Nullable Look walked;

  // What was last written, which need not be written again.
  int stack = -1;
  String label = "";
  String name = "";

  /** The state that a look found, and since when that counts. */
  record Look(String label, long since) {}

  WallThread(Thread thread, int tid, long startedAt) {
    this.thread = thread;
    this.tid = tid;
    this.startedAt = startedAt;
  }
}
