package dev.borescope.internal.recording;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * CPU samples summed by stack and thread name, from one recording or several. A row is one such
 * sum. Memory grows with distinct rows, not with samples.
 *
 * <p>No row's stack is empty. It starts with a Java frame, a {@link FrameKind#BROKEN} marker or a
 * {@link FrameKind#THREAD} marker. Markers stand nowhere else, but for {@link Frame#MISSED}.
 */
public final class Profile {
  private final StackTree stacks = new StackTree();
  private final List<Source> sources = new ArrayList<>();
  private final List<String> threads = new ArrayList<>();
  private final Map<String, Integer> threadIds = new HashMap<>();
  private final PairIndex rows = new PairIndex();
  private long[] samples = new long[256];
  private long[] nanos = new long[256];

  /** Adds to the row for a stack of {@link #stacks()} and a thread. */
  public void add(int stack, String thread, long sampleCount, long cpuNanos) {
    Integer threadId = threadIds.get(thread);
    if (threadId == null) {
      threadId = threads.size();
      threadIds.put(thread, threadId);
      threads.add(thread);
    }
    int row = rows.add(stack, threadId);
    if (row == samples.length) {
      samples = Arrays.copyOf(samples, 2 * row);
      nanos = Arrays.copyOf(nanos, 2 * row);
    }
    samples[row] += sampleCount;
    nanos[row] += cpuNanos;
  }

  public void addSource(Source source) {
    sources.add(source);
  }

  /** The recordings that were merged, in the order given. */
  public List<Source> sources() {
    return List.copyOf(sources);
  }

  /** Holds every row's stack, and may hold others. */
  public StackTree stacks() {
    return stacks;
  }

  public int rowCount() {
    return rows.size();
  }

  public int stack(int row) {
    return rows.first(row);
  }

  public String thread(int row) {
    return threads.get(rows.second(row));
  }

  /** Timer intervals: a sample that came late counts for each interval that it covers. */
  public long samples(int row) {
    return samples[row];
  }

  /** CPU time. Shares come from this, since merged recordings may differ in interval. */
  public long nanos(int row) {
    return nanos[row];
  }
}
