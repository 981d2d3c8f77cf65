package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.bore.RawSamples;

/** Takes the stacks that signal handlers left in the ring. */
final class SignalStacks implements StackSource, RawSamples.Listener {
  private static final long CALM_WAIT_NANOS = 200_000_000;
  private static final long BUSY_WAIT_NANOS = 20_000_000;

  /** An eighth of the smallest ring. A backlog beyond it calls for shorter waits. */
  private static final int BUSY_WORDS = 1 << 14;

  /** The largest ring. One call takes no more, so that it ends even if the writers keep up. */
  private static final int MAX_WORDS_PER_CALL = 1 << 22;

  private final ThreadTable threads;
  private final SampleWriter samples;
  private final CodeNames codeNames;

  // Records taken but not yet written. They wait here if the heap runs out on the way.
  private long[] words = new long[4096];
  private int position;
  private int limit;

  SignalStacks(ThreadTable threads, SampleWriter samples) {
    this.threads = threads;
    this.samples = samples;
    this.codeNames = new CodeNames(samples.stacks);
  }

  @Override
  public long collect() {
    int total = 0;
    do {
      while (position < limit) {
        position = RawSamples.decode(words, position, limit, this);
      }
      total += limit;
    } while (total < MAX_WORDS_PER_CALL && refill());
    return total > BUSY_WORDS ? BUSY_WAIT_NANOS : CALM_WAIT_NANOS;
  }

  @Override
  public void method(long key, Method method) {
    samples.writer.method(key, method);
  }

  @Override
  public void sample(long monotonicNanos, int tid, int weight, long[] frames, int from, int to) {
    SampledThread thread = threads.find(tid);
    if (thread == null) {
      return; // Its account is closed, with this sample counted as missed.
    }
    // Only the innermost frame can be an address. It is put back, since this call may be repeated.
    long innermost = from < to ? frames[from] : 0;
    boolean unnamed = RawSamples.isAddress(innermost);
    if (unnamed) {
      frames[from] = codeNames.named(innermost);
    }
    try {
      samples.write(monotonicNanos, thread, samples.stacks.stackOf(frames, from, to), weight);
    } finally {
      if (unnamed) {
        frames[from] = innermost;
      }
    }
  }

  private boolean refill() {
    position = 0;
    limit = 0;
    int taken;
    while ((taken = NativeSampler.take(words)) < 0) {
      words = new long[-taken];
    }
    limit = taken;
    return taken > 0;
  }
}
