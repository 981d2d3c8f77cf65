package dev.borescope.internal.recording.bore;

import static dev.borescope.internal.recording.bore.Definitions.require;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.recording.box.BlackBox;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums one recording's measurements into profiles, without {@link OwnWork}. Records that contradict
 * each other are an {@link IllegalArgumentException}.
 */
final class ProfileBuilder implements BoreRecords {
  private final Profiles profiles;
  private final String recording;
  private final SampleSink sink;
  private final Definitions definitions;
  private final FileProperties properties = new FileProperties();
  private final Set<Kind> described = new HashSet<>(Kind.BUILT_IN);
  private final Map<Kind, Seen> seen = new HashMap<>();
  private final Notes notes = new Notes();
  private final OwnWork ownWork = new OwnWork();
  private final RescuedSamples rescued;
  private final LateThreads lateThreads;
  private final Set<Kind> ofJvm = new HashSet<>();

  private long durationNanos;
  private long processCpuNanos;
  private long estimatedNanos;
  private boolean complete;
  private boolean traced;
  private boolean wantsCpu = true;

  @Nullable Consumer<Sighting> watcher;

  /** Null unless calls were only counted. */
  private @Nullable SampledTimes sampledTimes;

  /** A kind that has samples. */
  private static final class Seen {
    /** How many stacks were taken. */
    long walks;

    @Nullable States states;
  }

  ProfileBuilder(Profiles profiles, String recording) {
    this.profiles = profiles;
    this.recording = recording;
    sink = new SampleSink(profiles, recording);
    definitions = new Definitions(profiles.stacks());
    rescued = new RescuedSamples(definitions);
    lateThreads = new LateThreads(profiles.stacks());
  }

  @Override
  public void property(String key, String value) {
    properties.put(key, value);
    wantsCpu = properties.wantsCpu();
    if (key.startsWith(Labels.PROPERTY_PREFIX) && seen.isEmpty()) {
      sink.addLabel(key.substring(Labels.PROPERTY_PREFIX.length()), value);
    } else if (key.equals(Bore.TIME_SOURCE) && value.equals(Bore.CPU_SAMPLES)) {
      sampledTimes = new SampledTimes(profiles.stacks());
    } else if (key.equals(Bore.PAUSES)) {
      profiles.watchPauses(recording);
    } else if (key.equals(Bore.BLOCKERS)) {
      ofJvm.add(JvmKinds.DEADLOCKS);
    } else if (key.equals(Bore.ITERATION)) {
      String[] timeAndText = value.split(" ", 2);
      require(timeAndText.length == 2, "an iteration has no time");
      sink.iterations().mark(FileProperties.number(timeAndText[0]), timeAndText[1]);
    }
  }

  @Override
  public void kind(Kind kind) {
    described.add(kind);
  }

  @Override
  public void thread(ThreadIdentity thread) {
    rescued.name(thread);
  }

  @Override
  public void method(long key, Method method) {
    definitions.addMethod(key, method);
  }

  @Override
  public void frame(long methodKey, int line, FrameKind kind) {
    definitions.addFrame(methodKey, line, kind);
  }

  @Override
  public void stack(int parent, int frame) {
    definitions.addStack(parent, frame);
  }

  @Override
  public void sample(Sample written) {
    Kind kind = written.kind();
    if (JvmKinds.includes(kind)) {
      addOfJvm(written);
      return;
    }
    if (kind.shape() == Kind.Shape.STATE) {
      changeState(written);
      return;
    }
    boolean isCpu = kind.equals(Kind.CPU);
    require(!isCpu || written.count() > 0, "a sample has no weight");
    boolean walked = !definitions.isMissed(written.stack());
    durationNanos = Math.max(durationNanos, Math.addExact(written.time(), written.nanos()));
    if (walked) {
      rescued.dropUpTo(written);
    }

    // The application's waits for a lock are its own, whatever the holder was doing.
    if (isOwn(written) && !kind.equals(Kind.HOLDERS)) {
      if (isCpu) {
        addOwnCpu(written);
      }
      return;
    }
    Sample sample = inTree(written, properties.startEpochNanos + written.time());
    if (isCpu) {
      lateThreads.add(sample);
    }
    if (kind.equals(Kind.EXCEPTIONS)) {
      sample =
          sample.at(
              sample.time(), profiles.stacks().beforeConstructors(sample.stack(), sample.label()));
    }
    if (sampledTimes != null && sink.keeps(sample)) {
      sampledTimes.add(sample);
    }
    if (wantsCpu || !isCpu) {
      Seen tally = seen(kind);
      boolean isKept = sink.add(sample);
      tally.walks += isKept && walked ? Long.signum(sample.value()) : 0;
      if (isKept && isCpu && definitions.isEstimated(written.stack())) {
        estimatedNanos = Math.addExact(estimatedNanos, sample.value());
      }
    }
    if (walked || !isCpu) {
      show(sample, written.time() + written.nanos());
    }
  }

  private void addOfJvm(Sample written) {
    long time = properties.startEpochNanos + written.time();
    if (written.kind().equals(JvmKinds.GAUGES)) {
      Gauge gauge = Gauge.withId(written.label());
      if (gauge != null && sink.iterations().keeps(time)) {
        profiles.gaugesOf(recording).add(gauge, time, written.value());
      }
    } else if (!isOwn(written)) {
      Sample sample = inTree(written, time);
      sink.add(sample.kind().equals(JvmKinds.REACHING) ? lateThreads.blame(sample) : sample);
      ofJvm.add(sample.kind());
    }
  }

  private void changeState(Sample written) {
    Kind kind = written.kind();
    Seen tally = seen(kind);
    if (tally.states == null) {
      long interval = properties.intervalOf(kind);
      require(interval > 0 || !kind.hasInterval(), "a sample comes before its interval");
      tally.states = new States(sink, properties.startEpochNanos, interval);
    }
    require(written.time() >= 0, "a time is negative");
    boolean isClosed = written.nanos() > 0;
    long since = isClosed ? written.time() : tally.states.end(written.thread(), written.time());
    if (written.count() != 0 && !isOwn(written)) {
      Sample state = inTree(written, since);
      if (isClosed) {
        tally.states.addClosed(state);
      } else {
        tally.states.begin(state);
      }
      boolean isKept = sink.keeps(state.at(properties.startEpochNanos + since, state.stack()));
      tally.walks += isKept && !definitions.isMissed(written.stack()) ? 1 : 0;
      show(state, written.time());
    }
  }

  private void addOwnCpu(Sample sample) {
    ownWork.addSample(sample.thread().name(), sample.value());
    if (sampledTimes != null) {
      sampledTimes.inAgent += sample.count();
    }
  }

  @Override
  public void pause(Pause it) {
    require(it.count() > 0 && it.pausedNanos() <= it.nanos(), "a pause contradicts itself");
    long start = properties.startEpochNanos + it.start();
    if (sink.iterations().keeps(start)) {
      profiles.addPause(it.placed(recording, start));
    }
  }

  @Override
  public void callTimes(long methodKey, CallTimes added) {
    profiles.timings().add(described(methodKey), added);
  }

  @Override
  public void skipped(long methodKey, String reason) {
    profiles.timings().addSkipped(described(methodKey), reason);
  }

  @Override
  public void rescued(long startMonotonicNanos, long[] words) {
    rescued.add(startMonotonicNanos, words);
  }

  @Override
  public void progress(long time, long processCpuNanos, long ownCpuNanos) {
    require((time | processCpuNanos | ownCpuNanos) >= 0, "a time is negative");
    this.durationNanos = Math.max(durationNanos, time);
    this.processCpuNanos = processCpuNanos;
    ownWork.report(ownCpuNanos);
  }

  @Override
  public void note(String sentence) {
    notes.add(null, sentence);
  }

  @Override
  public void note(Kind kind, String sentence) {
    notes.add(kind, sentence);
  }

  @Override
  public void end() {
    complete = true;
  }

  @Override
  public void box(@Nullable BlackBox box) {
    traced = true;
  }

  /** Settles what was still open, and adds this recording to its profiles' sources. */
  void finish() {
    if (!complete) {
      addRescued();
      notes.addMissingEnd();
    }
    properties.addTo(profiles.timings());
    properties.addTo(profiles.application());
    for (Seen tally : seen.values()) {
      if (tally.states != null) {
        tally.states.endAll(durationNanos);
      }
    }
    if (sampledTimes != null) {
      long interval = properties.intervalOf(Kind.CPU);
      seen(Kind.TIME).walks += sampledTimes.addTo(sink, profiles.timings(), interval);
    }

    described.stream().filter(properties::has).forEach(this::seen);
    if (seen.isEmpty() && !traced && properties.get(Bore.BOX).isEmpty()) {
      seen(Kind.CPU);
    }
    ofJvm.forEach(this::seen);
    seen.forEach(
        (kind, tally) ->
            profiles.of(kind).addSource(sink.iterations().narrow(kind, source(kind, tally.walks))));
  }

  /** Adds the rescued samples that the agent did not live to write again. */
  private void addRescued() {
    for (Sample sample : rescued.takeAll(properties)) {
      sample(sample);
      if (sample.kind().equals(Kind.CPU)) {
        note(
            Kind.CPU,
            "The JVM was paused, as in a long collection, when the recording ended. Native code in"
                + " those last samples has no names.");
      }
    }
  }

  private Source source(Kind kind, long walks) {
    Kind sampler = kind.equals(Kind.TIME) && sampledTimes != null ? Kind.CPU : kind;
    SampleSink.Tally tally = sink.tally(kind);
    return new Source(
        recording,
        properties.pid,
        properties.get(Bore.PROGRAM),
        properties.get(Bore.JVM),
        Instant.EPOCH.plusNanos(properties.startEpochNanos),
        durationNanos,
        properties.intervalOf(sampler),
        properties.get(sampler.id() + Bore.SAMPLER_SUFFIX).equals(Bore.JVMTI_SAMPLER),
        tally.count(),
        walks,
        processCpuNanos,
        Math.min(processCpuNanos, ownWork.cpuNanos()),
        kind.equals(Kind.CPU) ? estimatedNanos : 0,
        complete,
        Stream.concat(notes.of(kind, sampler).stream(), tally.warnings().stream()).toList(),
        properties.labels());
  }

  private Sample inTree(Sample written, long time) {
    return written.at(time, definitions.nodeOf(written.stack(), written.thread().name()));
  }

  private void show(Sample sample, long time) {
    if (watcher != null) {
      watcher.accept(
          new Sighting(
              sample.kind(),
              time,
              sample.thread(),
              sample.stack(),
              sample.label(),
              sample.value()));
    }
  }

  private boolean isOwn(Sample written) {
    return definitions.isOwn(written.stack()) || Bore.isOwnThread(written.thread().name());
  }

  private Method described(long methodKey) {
    Method method = definitions.method(methodKey);
    if (method == null) {
      throw new IllegalArgumentException("a timing refers to a method not yet described");
    }
    return method;
  }

  private Seen seen(Kind kind) {
    Seen known = seen.get(kind);
    if (known == null) {
      known = new Seen();
      seen.put(kind, known);
    }
    return known;
  }
}
