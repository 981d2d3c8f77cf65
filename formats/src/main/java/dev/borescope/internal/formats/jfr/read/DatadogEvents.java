package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.nanosOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;

/** Reads the events of Datadog's native profiler, which writes a chunk beside the JDK's. */
final class DatadogEvents {
  static final String CPU = "datadog.ExecutionSample";
  static final String WALL = "datadog.MethodSample";

  /** Its own, where the setting is missing. */
  private static final long DEFAULT_WALL_NANOS = 50_000_000;

  private static final Map<String, String> STATES =
      Map.of(
          "RUNNABLE", ThreadStates.RUNNING,
          "CONTENDED", ThreadStates.BLOCKED,
          "PARKED", ThreadStates.PARKED,
          "WAITING", ThreadStates.IN_WAIT,
          "SLEEPING", ThreadStates.SLEEPING,
          "SYSCALL", ThreadStates.IN_NATIVE);

  private final Chunk chunk;
  private final long cpuNanos;
  private final long wallNanos;

  DatadogEvents(Chunk chunk) {
    this.chunk = chunk;
    long cpu = chunk.settings().nanos(CPU, "interval");
    long wall = chunk.settings().nanos(WALL, "interval");
    cpuNanos = cpu > 0 ? cpu : Source.ASSUMED_INTERVAL_NANOS;
    wallNanos = wall > 0 ? wall : DEFAULT_WALL_NANOS;
  }

  void addCpu(RecordedEvent event) {
    addTime(chunk.places().sample(Kind.CPU, event, ""), event, cpuNanos);
  }

  void addWall(RecordedEvent event) {
    // A thread that stands at a safepoint is runnable to Java.
    boolean isStopped = event.hasField("mode") && textOf(event, "mode").equals("SAFEPOINT");
    String state = STATES.getOrDefault(textOf(event, "state"), ThreadStates.UNKNOWN);
    state = isStopped && state.equals(ThreadStates.RUNNING) ? ThreadStates.IN_JVM : state;
    addTime(chunk.places().sample(Kind.WALL, event, state), event, wallNanos)
        .warnings
        .add("Datadog samples only some of the threads at a time, so times are too low.");
  }

  /** Its weight is the number of objects that it stands for. */
  void addObject(Kind kind, RecordedEvent event) {
    double objects = event.getDouble("weight");
    chunk.add(
        chunk
            .places()
            .sample(kind, event, chunk.classOf(event, "objectClass"))
            .worth(Math.round(objects), Math.round(objects * event.getLong("size"))));
  }

  /** The event is on the thread that took the task, and has no stack. */
  void addQueueing(RecordedEvent event) {
    Places places = chunk.places();
    Sample wait = places.sample(Kind.QUEUE, event, List.of(places.threadMarker(event)));
    LabelSet labels =
        wait.labels()
            .with(RequestLabels.POOL, ThreadIdentity.poolOf(wait.thread().name()))
            .with(RequestLabels.POOLED, RequestLabels.THREADS);
    long nanos = nanosOf(event, "duration");
    chunk
        .add(wait.with(labels).lasting(nanos).worth(1, nanos))
        .warnings
        .add("Datadog records only long waits in a queue.");
  }

  private Import.Part addTime(Sample sample, RecordedEvent event, long interval) {
    long count = event.hasField("weight") ? Math.max(1, event.getLong("weight")) : 1;
    long nanos = Math.multiplyExact(count, interval);
    Import.Part part =
        chunk.add(sample.lasting(sample.kind().equals(Kind.WALL) ? nanos : 0).worth(count, nanos));
    part.intervalNanos = interval;
    return part;
  }
}
