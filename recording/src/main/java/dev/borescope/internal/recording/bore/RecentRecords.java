package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.code.Application;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last seconds of a recording that is still arriving, without {@link OwnWork}. One thread
 * gives it records while others look. Its stacks only grow, so a long watch takes a new recording
 * from time to time.
 */
public final class RecentRecords implements BoreRecords {
  private static final int MAX_PAUSES = 5000;
  private static final Set<Kind> KEPT =
      Set.of(Kind.CPU, Kind.REQUESTS, JvmKinds.CYCLES, JvmKinds.STALLS, JvmKinds.GAUGES);

  private final StackTree tree = new StackTree();
  private final Definitions definitions = new Definitions(tree);
  private final FileProperties properties = new FileProperties();
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Deque<Pause> pauses = new ArrayDeque<>();
  private final Map<Gauge, Long> gauges = new HashMap<>();
  private final Map<Gauge, Long> gaugesBefore = new HashMap<>();
  private final Map<String, Long> open = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long durationNanos;

  /** The recording before this one overlaps it, and had the pauses up to here. */
  private long inheritedUntil;

  private int stackCount;
  private boolean hasEnded;

  /** Takes over the pauses of the recording whose place this takes, before its own records. */
  public void follow(RecentRecords earlier) {
    Recent last = earlier.recent(List.of());
    synchronized (this) {
      pauses.addAll(last.pauses());
      inheritedUntil = pauses.isEmpty() ? 0 : pauses.getLast().start() + pauses.getLast().nanos();
      Long heap = last.gauges().get(Gauge.HEAP_AFTER_GC);
      if (heap != null) {
        gauges.put(Gauge.HEAP_AFTER_GC, heap);
      }
    }
  }

  public synchronized int stackCount() {
    return stackCount;
  }

  /** A copy of what there is now. */
  public synchronized Recent recent(List<String> appPackages) {
    Map<Integer, List<Frame>> stacks = new HashMap<>();
    samples.forEach(sample -> stacks.computeIfAbsent(sample.stack(), tree::path));
    Application application = new Application(new StackTree());
    application.choose(appPackages);
    properties.addTo(application);
    return new Recent(
        properties.startEpochNanos,
        properties.startEpochNanos + durationNanos,
        hasEnded,
        List.copyOf(samples),
        stacks,
        application.ownership(),
        new ArrayList<>(pauses),
        Map.copyOf(gauges),
        Map.copyOf(gaugesBefore),
        Map.copyOf(open),
        List.copyOf(notes));
  }

  @Override
  public synchronized void property(String key, String value) {
    properties.put(key, value);
  }

  @Override
  public synchronized void method(long key, Method method) {
    definitions.addMethod(key, method);
  }

  @Override
  public synchronized void frame(long methodKey, int line, FrameKind kind) {
    definitions.addFrame(methodKey, line, kind);
  }

  @Override
  public synchronized void stack(int parent, int frame) {
    stackCount = definitions.addStack(parent, frame);
  }

  @Override
  public synchronized void sample(Sample sample) {
    Kind kind = sample.kind();
    if (kind.equals(Kind.OPEN) && sample.count() != 0) {
      // The end of a recording also states the young ones.
      if (sample.value() / sample.count() >= Recent.LONG_REQUEST_NANOS) {
        open.merge(sample.label(), sample.count(), Long::sum);
      }
    }
    String thread = sample.thread().name();
    if (!KEPT.contains(kind) || definitions.isOwn(sample.stack()) || Bore.isOwnThread(thread)) {
      return;
    }
    Gauge gauge = gaugeOf(sample);
    if (gauge != null) {
      gauges.put(gauge, sample.value());
      gaugesBefore.putIfAbsent(gauge, sample.value());
    }
    int stack = kind.equals(Kind.CPU) ? definitions.nodeOf(sample.stack(), thread) : StackTree.ROOT;
    samples.add(sample.at(properties.startEpochNanos + sample.time(), stack));
  }

  @Override
  public synchronized void pause(Pause it) {
    long start = properties.startEpochNanos + it.start();
    if (start < inheritedUntil) {
      return;
    }
    pauses.add(it.placed("", start));
    if (pauses.size() > MAX_PAUSES) {
      pauses.remove();
    }
    if (it.heapBytes() > 0) {
      gauges.put(Gauge.HEAP_AFTER_GC, it.heapBytes());
    }
  }

  @Override
  public synchronized void progress(long time, long processCpuNanos, long ownCpuNanos) {
    durationNanos = Math.max(durationNanos, time);
    long oldest = properties.startEpochNanos + durationNanos - Recent.KEPT_NANOS;
    while (!samples.isEmpty() && samples.element().time() + samples.element().nanos() < oldest) {
      Sample old = samples.remove();
      Gauge gauge = gaugeOf(old);
      if (gauge != null) {
        gaugesBefore.put(gauge, old.value());
      }
    }
  }

  @Override
  public synchronized void note(String sentence) {
    notes.add(sentence);
  }

  @Override
  public synchronized void end() {
    hasEnded = true;
  }

  private static @Nullable Gauge gaugeOf(Sample sample) {
    return sample.kind().equals(JvmKinds.GAUGES) ? Gauge.withId(sample.label()) : null;
  }
}
