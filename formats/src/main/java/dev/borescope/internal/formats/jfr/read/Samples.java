package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.nanosOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.jfr.Jfr;
import dev.borescope.internal.formats.jfr.read.Settings.Writer;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.Frame;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;

/** Reads one chunk's samples of CPU and elapsed time, which only its settings give a meaning. */
final class Samples {
  static final String EXECUTION = "jdk.ExecutionSample";
  static final String CPU_TIME = "jdk.CPUTimeSample";
  static final String WALL_CLOCK = "profiler.WallClockSample";

  /** async-profiler's, where its setting is zero. */
  private static final long DEFAULT_WALL_NANOS = 50_000_000;

  /** async-profiler can also sample on cache misses, on calls of a function, and so on. */
  private static final Set<String> CLOCKS =
      Set.of("", "cpu", "cpu-clock", "ctimer", "itimer", "wall");

  private final Chunk chunk;
  private final Import file;
  private final Places places;
  private final Writer writer;
  private final boolean hasCpuTime;
  private final boolean hasWall;
  private final long cpuNanos;
  private final long wallNanos;
  private final String caveat;

  /** That of the JDK's sampler of CPU time, which may be set as a rate. */
  private long lastPeriodNanos;

  private long cpuTimeCount;
  private long biasedCount;

  Samples(Chunk chunk) {
    this.chunk = chunk;
    file = chunk.file();
    places = chunk.places();
    Settings settings = chunk.settings();
    writer = settings.writer;
    hasCpuTime = settings.has(CPU_TIME);
    lastPeriodNanos = settings.nanos(CPU_TIME, "throttle");
    String trigger = settings.text("jdk.ActiveRecording", "event");
    hasWall = trigger.equals("wall") || !settings.text(EXECUTION, "wall").isEmpty();
    boolean async = writer == Writer.ASYNC_PROFILER;
    long stated =
        CLOCKS.contains(trigger) ? settings.nanos(EXECUTION, async ? "interval" : "period") : 0;
    cpuNanos = firstSet(stated, Source.ASSUMED_INTERVAL_NANOS);
    wallNanos =
        firstSet(
            async ? settings.nanos(EXECUTION, "wall") : settings.nanos(WALL_CLOCK, "period"),
            firstSet(trigger.equals("wall") ? stated : 0, DEFAULT_WALL_NANOS));
    if (!CLOCKS.contains(trigger)) {
      caveat =
          "These are samples of " + trigger + ", shown as 10 ms each. Only shares have a meaning.";
    } else if (writer == Writer.JDK) {
      caveat =
          "JFR samples only Java code, and only a few threads at a time, so times are too low. Without -XX:+DebugNonSafepoints, an inlined method's time can go to its caller."
              + (stated == 0 ? " The file has no interval, so 10 ms is assumed." : "");
    } else {
      caveat = "";
    }
  }

  void addExecution(RecordedEvent event) {
    if (hasWall && !textOf(event, "state").equals(Jfr.CPU_STATE)) {
      addWall(event, 1);
    } else if (hasCpuTime) {
      chunk.leftOut().add(Kind.CPU, event, CPU_TIME + " covers the same time");
    } else {
      add(places.sample(Kind.CPU, event, ""), 1, cpuNanos).warnIf(!caveat.isEmpty(), caveat);
    }
  }

  /** JDK 25's second sampler, which sees all that the first does. */
  void addCpuTime(RecordedEvent event) {
    long nanos = nanosOf(event, "samplingPeriod");
    // A late sample has a longer period.
    lastPeriodNanos = firstSet(lastPeriodNanos, nanos);
    cpuTimeCount++;
    biasedCount += event.hasField("biased") && event.getBoolean("biased") ? 1 : 0;
    Sample sample =
        event.getBoolean("failed")
            ? places.sample(Kind.CPU, event, List.of(Frame.broken("JFR could not walk it")))
            : places.sample(Kind.CPU, event, "");
    add(sample, 1, nanos)
        .warnings
        .add("JFR does not sample the JVM's own threads, such as the JIT and GC.");
  }

  void addLost(RecordedEvent event) {
    // The other sampler then stands for that time.
    if (!hasCpuTime && chunk.settings().has(EXECUTION)) {
      return;
    }
    List<Frame> stack = List.of(places.threadMarker(event), Frame.MISSED);
    long count = event.getLong("lostSamples");
    long nanos = Math.multiplyExact(count, firstSet(lastPeriodNanos, cpuNanos));
    file.add(places.sample(Kind.CPU, event, stack).worth(count, nanos));
  }

  void addWall(RecordedEvent event, long count) {
    String state = textOf(event, "state");
    // async-profiler has one state for every way of not running.
    String label =
        writer == Writer.ASYNC_PROFILER && state.equals("STATE_SLEEPING")
            ? "not running"
            : Jfr.labelOf(state);
    long nanos =
        event.hasField("timeSpan") ? nanosOf(event, "timeSpan") + wallNanos : count * wallNanos;
    add(places.sample(Kind.WALL, event, label).lasting(nanos), count, wallNanos);
  }

  void finish() {
    if (2 * biasedCount > cpuTimeCount) {
      file.part(Kind.CPU).biased = true;
    } else if (biasedCount > 0) {
      file.part(Kind.CPU)
          .warnings
          .add(
              "JFR took some stacks at a safepoint, which may charge their time to a caller or neighbour.");
    }
  }

  private Import.Part add(Sample sample, long count, long interval) {
    Import.Part part = chunk.add(sample.worth(count, Math.multiplyExact(count, interval)));
    part.intervalNanos =
        Math.min(firstSet(part.intervalNanos, interval), firstSet(interval, part.intervalNanos));
    return part;
  }

  private static long firstSet(long nanos, long otherwise) {
    return nanos > 0 ? nanos : otherwise;
  }
}
