package dev.borescope.internal.agent.core;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.Measurement;
import dev.borescope.internal.recording.bore.RawSample;
import dev.borescope.internal.recording.bore.RawSamples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the stacks that threads left in the ring, numbers them and passes each to its recorder. */
public final class RingReader implements RawSamples.Listener {
  private static final int MAX_TRIES = 20;

  private final Segment segment;
  private final StackTable stacks;
  private final Measurements measurements;
  private CodeNames codeNames;

  final Landmarks landmarks = new Landmarks();

  private final List<Route> routes = new ArrayList<>();
  private @Nullable Receiver cpu;
  private @Nullable Receiver wall;
  private @Nullable Receiver callers;
  private @Nullable Follower follower;
  private @Nullable SiteReceiver sites;
  private @Nullable BlockReceiver blocks;
  private @Nullable KeptStacks keptStacks;

  /** The names met since {@link #renewNames}, which the next file needs too. */
  private @Nullable Map<Long, Method> renewed;

  private long[] words = new long[4096];
  private long[] named = new long[256];

  /** Where the measurements of a kind go. */
  private static final class Route {
    final Kind kind;
    final Output output;
    long lostAndNoted;

    Route(Kind kind, Output output, long lostBefore) {
      this.kind = kind;
      this.output = output;
      lostAndNoted = lostBefore;
    }
  }

  /** A recorder's end of the ring. */
  public interface Receiver {
    void sampled(RawSample sample, int stack);
  }

  /** Hears of each measurement that has a token. */
  public interface Follower {
    /** Does all that needs the heap. It comes before the measurement is written, perhaps twice. */
    void prepare(Measurement measurement, KeptStacks.Stack kept, @Nullable SampleContext context);

    void written();

    /** Takes the place of both for a measurement of the agent's own doing. */
    void dropped(Measurement measurement);
  }

  /** Takes the blocks of native memory that were sampled. Each method may be called twice. */
  public interface BlockReceiver {
    /** Whether its stack is worth having. */
    boolean wants(RawSample sample);

    void sampled(RawSample sample, KeptStacks.Stack stack);
  }

  /** Takes the measurements of {@link Measurement#SITE}. */
  public interface SiteReceiver {
    void seen(Measurement site, int stack, @Nullable SampleContext context);
  }

  RingReader(Segment segment) {
    this.segment = segment;
    stacks = segment.stacks;
    measurements = segment.measurements;
    codeNames = new CodeNames(stacks, measurements.hasJvmti());
  }

  /** Gives a recorder's output the measurements of a kind, of which there may be none. */
  public void send(Kind kind, Output output) {
    routes.add(0, new Route(kind, output, measurements.lostCount(kind)));
  }

  /** Sends that recorder nothing more. It allocates nothing. */
  public void forget(Output output) {
    for (int index = routes.size() - 1; index >= 0; index--) {
      if (routes.get(index).output.equals(output)) {
        Kind kind = routes.remove(index).kind;
        cpu = kind.equals(Kind.CPU) ? null : cpu;
        wall = kind.equals(Kind.WALL) ? null : wall;
        callers = kind.equals(JvmKinds.GC_CALLS) ? null : callers;
        sites = kind.equals(Measurement.SITE) ? null : sites;
        follower = kind.equals(Kind.ALLOC) ? null : follower;
        blocks = kind.equals(Kind.NATIVE) ? null : blocks;
        keptStacks = follower == null && blocks == null ? null : keptStacks;
      }
    }
  }

  /** Says how many measurements of a kind have found no room since the last call. */
  public void noteLosses(Kind kind) {
    Route route = routeOf(kind);
    long lost = route == null ? 0 : measurements.lostCount(kind) - route.lostAndNoted;
    if (route != null && lost > 0) {
      route.output.writer.lost(
          kind, lost, "# measurements came too fast to be written, and are missing.");
      route.lostAndNoted += lost;
    }
  }

  public void sendCpuSamplesTo(@Nullable Receiver receiver) {
    cpu = receiver;
  }

  public void sendWallSamplesTo(Receiver receiver) {
    wall = receiver;
  }

  /** It gets the Java frames of those who caused a line of the JVM's log. */
  public void sendCallersTo(Receiver receiver, Output output) {
    send(JvmKinds.GC_CALLS, output);
    callers = receiver;
  }

  public void sendSitesTo(SiteReceiver receiver, Output output) {
    send(Measurement.SITE, output);
    sites = receiver;
  }

  /** Call before the first measurement with a token is drained. */
  public void sendFollowedTo(Follower receiver) {
    keepStacks();
    follower = receiver;
  }

  /** Call before the first is sampled. */
  public void sendBlocksTo(BlockReceiver receiver) {
    keepStacks();
    blocks = receiver;
  }

  private void keepStacks() {
    if (keptStacks == null) {
      keptStacks = new KeptStacks(stacks);
    }
    // It lacks the names that other recorders' stacks have brought.
    NativeStacks.renewNames();
  }

  /** Makes the walker name each method again. Only stacks taken after this suit the next file. */
  void renewNames() {
    renewed = renewed == null ? new HashMap<>() : renewed;
    NativeStacks.renewNames();
  }

  void beginSegment() {
    codeNames = new CodeNames(stacks, measurements.hasJvmti());
    landmarks.clear();
    if (keptStacks != null) {
      keptStacks.beginFile();
    }
    if (renewed != null) {
      for (Map.Entry<Long, Method> name : renewed.entrySet()) {
        method(name.getKey(), name.getValue());
      }
    }
  }

  /** Follows {@link #beginSegment} once nothing can make that be repeated. */
  public void settle() {
    renewed = null;
  }

  /**
   * Reads all that is in the ring now, and so the names of any stack that was just walked. False if
   * a thread that has lost its CPU half way through a record holds that up.
   */
  @SuppressWarnings(
      "ThreadPriorityCheck") // Parking would swallow a wake-up that is meant for the feed.
  boolean catchUp() {
    long written = NativeStacks.writtenWords();
    for (int tries = 0; NativeStacks.releasedWords() < written; tries++) {
      if (tries == MAX_TRIES) {
        return false;
      }
      if (drain() == 0) {
        Thread.yield();
      }
    }
    return true;
  }

  /**
   * Returns how many words there were. It leaves what comes meanwhile, since writers that keep up
   * with it would otherwise hold up every flush and every account.
   */
  int drain() {
    if (!measurements.hasRing()) {
      return 0;
    }
    int total = 0;
    long waiting = NativeStacks.writtenWords() - NativeStacks.releasedWords();
    for (int limit; total < waiting && (limit = refill()) > 0; total += limit) {
      int position = 0;
      try {
        while (position < limit) {
          position = RawSamples.decode(words, position, limit, this);
        }
      } finally {
        // If the heap runs out, the rest stays in the ring, where it can be rescued.
        NativeStacks.release(position);
      }
    }
    return total;
  }

  @Override
  public void method(long key, Method method) {
    landmarks.note(key, method);
    if (renewed != null) {
      renewed.put(key, method);
    }
    if (keptStacks != null) {
      keptStacks.named(key, method);
    }
    stacks.name(key, method);
  }

  @Override
  public void cpuSample(RawSample sample, long[] frames, int from, int to) {
    if (cpu != null && isCurrent(sample.nanoTime())) {
      int stack = stackOf(frames, from, to);
      try {
        cpu.sampled(sample, stack);
      } catch (RuntimeException | LinkageError e) {
        blame(Kind.CPU, e);
      }
    }
  }

  @Override
  public void wallSample(RawSample sample, long[] frames, int from, int to) {
    if (wall != null && isCurrent(sample.nanoTime())) {
      int stack = stackOf(frames, from, to);
      try {
        wall.sampled(sample, stack);
      } catch (RuntimeException | LinkageError e) {
        blame(Kind.WALL, e);
      }
    }
  }

  @Override
  public void callerSample(RawSample sample, long[] frames, int from, int to) {
    int first = from;
    while (first < to && !RawSamples.kind(frames[first]).isJava()) {
      first++;
    }
    if (callers != null && first < to && isCurrent(sample.nanoTime())) {
      callers.sampled(sample, stackOf(frames, first, to));
    }
  }

  @Override
  public void mallocSample(RawSample sample, long[] frames, int from, int to) {
    Route route = routeOf(Kind.NATIVE);
    // An earlier recorder's tokens are other blocks' by now.
    if (blocks == null
        || route == null
        || sample.nanoTime() - route.output.beganAt < 0
        || !blocks.wants(sample)) {
      return;
    }
    int count = name(frames, from, to);
    int stack = isCurrent(sample.nanoTime()) ? stacks.stackOf(named, 0, count) : stacks.missed();
    try {
      blocks.sampled(
          sample, Objects.requireNonNull(keptStacks).keep(stack, named, 0, count, codeNames));
    } catch (RuntimeException | LinkageError e) {
      blame(Kind.NATIVE, e);
    }
  }

  @Override
  public void measurement(long[] words, int from, int to) {
    Measurement it = Measurement.read(words, from, to);
    Route route = it == null ? null : routeOf(it.kind());
    if (it == null || route == null || it.nanoTime() - route.output.beganAt < 0) {
      return;
    }
    try {
      pass(it, route, words, from, to);
    } catch (RuntimeException | LinkageError e) {
      blame(it.kind(), e);
    }
  }

  /** Ends only the recordings that use the recorder of a kind. */
  private void blame(Kind kind, Throwable cause) {
    Output output = Objects.requireNonNull(routeOf(kind)).output;
    output.failure = cause;
    forget(output);
  }

  private void pass(Measurement it, Route route, long[] words, int from, int to) {
    int innermost = Measurement.firstFrame(words, from);
    int first = innermost;
    for (int index = innermost;
        index < to && index < innermost + Measurement.MAX_OWN_FRAMES;
        index++) {
      if (landmarks.of(words[index]) == Landmarks.OWN) {
        first = index + 1;
      }
    }
    Follower following = it.token() == 0 ? null : follower;
    // What the agent allocates is its own, but a wait that a probe reports is the application's.
    if (Kind.ALLOC.equals(it.kind())
        && (first > innermost || Bore.isOwnThread(it.thread().name()))) {
      if (following != null) {
        following.dropped(it);
      }
      return;
    }
    int stack = isCurrent(it.nanoTime()) ? stacks.stackOf(words, first, to) : stacks.missed();
    SampleContext context = route.output.contextOf(Measurement.contextOf(words, from));
    if (it.kind().equals(Measurement.SITE)) {
      if (sites != null && isCurrent(it.nanoTime())) {
        sites.seen(it, stack, context);
      }
      return;
    }
    if (following != null) {
      following.prepare(
          it, Objects.requireNonNull(keptStacks).keep(stack, words, first, to, codeNames), context);
    }
    route.output.measure(it, stack, context);
    if (following != null) {
      following.written();
    }
  }

  /** An earlier file's last samples may refer to names that this one will never get. */
  private boolean isCurrent(long nanoTime) {
    return nanoTime - segment.start.nanoTime() >= 0;
  }

  private int stackOf(long[] frames, int from, int to) {
    int count = name(frames, from, to);
    return stacks.stackOf(named, 0, count);
  }

  /** Fills {@link #named}, and returns how many frames that has. */
  private int name(long[] frames, int from, int to) {
    if (named.length <= to - from) {
      named = new long[2 * (to - from)];
    }
    return codeNames.name(frames, from, to, named);
  }

  private @Nullable Route routeOf(Kind kind) {
    for (int index = 0; index < routes.size(); index++) {
      if (routes.get(index).kind.equals(kind)) {
        return routes.get(index);
      }
    }
    return null;
  }

  private int refill() {
    int count;
    while ((count = NativeStacks.read(words)) < 0) {
      words = new long[-count];
    }
    return count;
  }
}
