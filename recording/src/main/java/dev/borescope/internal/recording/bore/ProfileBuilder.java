package dev.borescope.internal.recording.bore;

import dev.borescope.internal.recording.Durations;
import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.recording.StackTree;
import dev.borescope.internal.recording.names.DisplayNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sums one recording's samples into a profile. The agent's caches are lossy, so a file may define a
 * frame or stack many times; here they become one. Records that contradict each other are an {@link
 * IllegalArgumentException}.
 */
final class ProfileBuilder implements BoreRecords {
  private static final int MAX_NOTES = 100;

  /** The limit for a stack with no Java frame, which is rebuilt for each of its samples. */
  private static final int MAX_NATIVE_DEPTH = 256;

  private final Profile profile;
  private final StackTree tree;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<Long, String> threads = new HashMap<>();
  private final Map<Long, Method> methods = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final RescuedSamples rescued = new RescuedSamples(this);

  // By the file's numbers: the tree's numbers, and what is known of each stack.
  private int[] frames = new int[1024];
  private int[] stacks = new int[1024];
  private int[] depths = new int[1024];
  private final BitSet rooted = new BitSet();
  private int frameCount;
  private int stackCount = 1;

  private long pid;
  private long startEpochNanos;
  private long intervalNanos;
  private long durationNanos;
  private long samples;
  private long walks;
  private long processCpuNanos;
  private long ownCpuNanos;
  private boolean complete;

  ProfileBuilder(Profile profile) {
    this.profile = profile;
    this.tree = profile.stacks();
  }

  @Override
  public void property(String key, String value) {
    switch (key) {
      case Bore.PID -> pid = number(value);
      case Bore.START -> startEpochNanos = number(value);
      case Bore.CPU_INTERVAL -> {
        intervalNanos = number(value);
        require(
            intervalNanos > 0 && intervalNanos <= Durations.MAX_INTERVAL_NANOS,
            "the interval is out of range");
      }
      default -> properties.put(key, value);
    }
  }

  @Override
  public void thread(long id, String name) {
    threads.put(id, name);
  }

  @Override
  public void method(long key, Method method) {
    methods.put(key, DisplayNames.of(method));
  }

  @Override
  public void frame(long methodKey, int line, FrameKind kind) {
    Method method = methods.get(methodKey);
    if (method == null) {
      throw new IllegalArgumentException("a frame refers to a method not yet described");
    }
    addFrame(
        switch (kind) {
          case BROKEN -> Frame.broken(method.name());
          case MISSED -> Frame.MISSED;
          default -> new Frame(method, line, kind);
        });
  }

  private void addFrame(Frame frame) {
    require(frame.kind() != FrameKind.THREAD, "a frame has a reserved kind");
    if (frameCount == frames.length) {
      frames = Arrays.copyOf(frames, 2 * frameCount);
    }
    frames[frameCount++] = tree.addFrame(frame);
  }

  @Override
  public void stack(int parent, int frame) {
    if (stackCount == stacks.length) {
      stacks = Arrays.copyOf(stacks, 2 * stackCount);
      depths = Arrays.copyOf(depths, 2 * stackCount);
    }
    int node = tree.push(stacks[parent], frames[frame]);
    FrameKind kind = tree.leaf(node).kind();
    require(parent == 0 || !kind.isMarker(), "a marker stands inside a stack");
    boolean hasRoot = parent == 0 ? kind.isJava() || kind == FrameKind.BROKEN : rooted.get(parent);
    int depth = depths[parent] + 1;
    require(depth <= (hasRoot ? Bore.MAX_STACK_DEPTH : MAX_NATIVE_DEPTH), "a stack is too deep");
    rooted.set(stackCount, hasRoot);
    depths[stackCount] = depth;
    stacks[stackCount++] = node;
  }

  @Override
  public void cpuSample(long time, long thread, int stack, int weight) {
    String name = threads.get(thread);
    if (name == null) {
      throw new IllegalArgumentException("a sample refers to a thread not yet named");
    }
    require(intervalNanos > 0, "a sample comes before its interval");
    require(weight > 0, "a sample has no weight");
    int node = rooted.get(stack) ? stacks[stack] : underThreadMarker(stacks[stack], name);
    samples += weight;
    require(samples <= Long.MAX_VALUE / intervalNanos, "the CPU time exceeds 292 years");
    profile.add(node, name, weight, weight * intervalNanos);
    if (tree.leaf(node).kind() != FrameKind.MISSED) {
      walks++;
      rescued.dropUpTo(time);
    }
    durationNanos = Math.max(durationNanos, time);
  }

  @Override
  public void rescued(long startMonotonicNanos, long[] words) {
    rescued.add(startMonotonicNanos, words);
  }

  /** Adds the rescued samples that the agent did not live to write again. Call at the end. */
  void addRescued() {
    for (RescuedSamples.Sample sample : rescued.takeAll()) {
      int stack = 0;
      for (int index = sample.frames().length - 1; index >= 0; index--) {
        addFrame(RescuedSamples.frameOf(sample.frames()[index], methods));
        stack(stack, frameCount - 1);
        stack = stackCount - 1;
      }
      threads.putIfAbsent(sample.thread(), "thread " + sample.thread());
      cpuSample(sample.time(), sample.thread(), stack, sample.weight());
      notes.add(
          "The JVM was paused, as in a long collection, when the recording ended. Native code in"
              + " those last samples has no names.");
    }
  }

  @Override
  public void progress(long time, long processCpuNanos, long ownCpuNanos) {
    require((time | processCpuNanos | ownCpuNanos) >= 0, "a time is negative");
    this.durationNanos = Math.max(durationNanos, time);
    this.processCpuNanos = processCpuNanos;
    this.ownCpuNanos = Math.max(this.ownCpuNanos, ownCpuNanos);
  }

  @Override
  public void note(String sentence) {
    if (notes.size() < MAX_NOTES) {
      notes.add(sentence);
    }
  }

  @Override
  public void end() {
    complete = true;
  }

  void finish(String name) {
    List<String> warnings = new ArrayList<>(notes);
    if (!complete) {
      warnings.add(
          "The recording has no end: its JVM was killed or is still running, or the file was cut"
              + " off. This is what it holds.");
    }
    profile.addSource(
        new Source(
            name,
            pid,
            properties.getOrDefault(Bore.PROGRAM, ""),
            properties.getOrDefault(Bore.JVM, ""),
            Instant.EPOCH.plusNanos(startEpochNanos),
            durationNanos,
            intervalNanos,
            Bore.JVMTI_SAMPLER.equals(properties.get(Bore.CPU_SAMPLER)),
            samples,
            walks,
            processCpuNanos,
            ownCpuNanos,
            complete,
            List.copyOf(warnings)));
  }

  private int underThreadMarker(int stack, String thread) {
    List<Frame> path = tree.path(stack);
    path.add(0, Frame.thread(thread));
    return tree.add(path);
  }

  private static long number(String value) {
    require(value.matches("\\d{1,19}"), "a property is not a number");
    return Long.parseLong(value);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
