package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.foreign.KindText;
import dev.borescope.internal.formats.jfr.Jfr;
import dev.borescope.internal.formats.jfr.read.Settings.Writer;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Reads the events of one chunk that are of a kind that we have. */
final class ChunkEvents {
  private static final String MONITOR_ENTER = "jdk.JavaMonitorEnter";

  /** The JDK gives its version in parentheses, within a long sentence. */
  private static final Pattern VERSION = Pattern.compile("\\((\\d[^)]*)\\)");

  private final Path path;
  private final Chunk chunk;
  private final Import file;
  private final TracedCalls calls;
  private final Settings settings;
  private final Places places;
  private final Samples samples;
  private final Pauses pauses;
  private final Allocations allocations;
  private final Exceptions exceptions;
  private final Transfers transfers;
  private final Safepoints safepoints;
  private final DatadogEvents datadog;
  private final NativeBlocks blocks;

  /** The kinds that the chunk describes, by the names of their events. */
  private final Map<String, Kind> described = new HashMap<>();

  private boolean hasUnknownKind;

  ChunkEvents(
      Path path,
      Import file,
      Threads threads,
      Set<Long> unfinishedCollections,
      TracedCalls calls,
      NativeBlocks blocks,
      LeftOut leftOut)
      throws IOException {
    this.path = path;
    this.blocks = blocks;
    this.file = file;
    this.calls = calls;
    settings = new Settings(path);
    file.label(settings.labels);
    places = new Places(file.profiles, threads, settings);
    chunk = new Chunk(file, settings, places, leftOut);
    samples = new Samples(chunk);
    allocations = new Allocations(chunk);
    exceptions = new Exceptions(chunk);
    transfers = new Transfers(chunk);
    safepoints = new Safepoints(chunk);
    datadog = new DatadogEvents(chunk);
    pauses = new Pauses(file, unfinishedCollections);
  }

  static long startOf(RecordedEvent event) {
    Instant start = event.getStartTime();
    return start.getEpochSecond() * 1_000_000_000 + start.getNano();
  }

  /** Zero for a field that says that it does not apply. */
  static long nanosOf(RecordedObject event, String field) {
    return event.getDuration(field).isNegative() ? 0 : event.getDuration(field).toNanos();
  }

  static String textOf(RecordedObject event, String field) {
    return Objects.requireNonNullElse(event.getString(field), "");
  }

  void read() throws IOException {
    try (RecordingFile events = new RecordingFile(path)) {
      while (events.hasMoreEvents()) {
        read(events.readEvent());
      }
    }
    samples.finish();
    exceptions.finish();
    safepoints.finish();
    blocks.finishChunk();
    pauses.finish(settings.isEnabled("jdk.GarbageCollection"));
    for (Import.Part part : file.parts().values()) {
      part.warnIf(hasUnknownKind, "A kind of a later release is left out; upgrade Borescope.");
    }
  }

  private void read(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case Samples.EXECUTION -> {
        if (!isDescribed(Kind.CPU)) {
          samples.addExecution(event);
        }
      }
      case Samples.CPU_TIME -> samples.addCpuTime(event);
      case "jdk.CPUTimeSamplesLost" -> samples.addLost(event);
      case Samples.WALL_CLOCK -> {
        if (!isDescribed(Kind.WALL)) {
          samples.addWall(event, event.getLong("samples"));
        }
      }
      case "jdk.NativeMethodSample" ->
          chunk.leftOut().add(Kind.CPU, event, "a thread in native code may be waiting");
      case Allocations.NEW_TLAB -> allocations.addTlab(event, "tlabSize");
      case Allocations.OUTSIDE_TLAB -> allocations.addTlab(event, "allocationSize");
      case Allocations.WEIGHTED -> {
        if (!isDescribed(Kind.ALLOC)) {
          allocations.addWeighted(event);
        }
      }
      case "profiler.Malloc" -> blocks.addMalloc(event, chunk);
      case "profiler.Free" -> blocks.addFree(event);
      case Exceptions.THROW -> exceptions.addThrow(event);
      case "jdk.JavaErrorThrow" -> exceptions.addError(event);
      case "jdk.ExceptionStatistics" -> exceptions.addTotal(event);
      case "jdk.SocketRead", "jdk.SocketWrite" -> transfers.addSocket(event);
      case "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce" -> transfers.addFile(event);
      case Safepoints.BEGIN, Safepoints.SYNCHRONIZATION, Safepoints.OPERATION, "jdk.SafepointEnd" ->
          safepoints.add(event);
      case DatadogEvents.CPU -> datadog.addCpu(event);
      case DatadogEvents.WALL -> datadog.addWall(event);
      case "datadog.ObjectSample" -> datadog.addObject(Kind.ALLOC, event);
      case "datadog.HeapLiveObject" -> datadog.addObject(Kind.LIVE, event);
      case "datadog.QueueTime" -> datadog.addQueueing(event);
      case "datadog.ExceptionSample" -> exceptions.addSampled(event);
      case "datadog.ExceptionCount" -> exceptions.addCount(event);
      case "profiler.LiveObject" ->
          addLive(event, chunk.classOf(event, "objectClass"), event.getLong("allocationSize"));
      case "jdk.OldObjectSample" -> addOld(event);
      case MONITOR_ENTER -> addWait(event, chunk.classOf(event, "monitorClass"));
      case "jdk.ThreadPark" -> addPark(event, chunk.classOf(event, "parkedClass"));
      case "jdk.MethodTrace" -> calls.addTrace(event, places, settings.writer);
      case "jdk.MethodTiming" -> calls.addTiming(event, places);
      case "jdk.GarbageCollection" -> pauses.addCollection(event);
      case "jdk.GCPhasePause" -> pauses.addPause(event);
      case "jdk.JVMInformation" -> describeJvm(event);
      case "borescope.Tracepoint" -> calls.addTracepoint(event, places);
      case "borescope.Measurement" -> addMeasurement(event);
      case "borescope.Property" -> addProperty(textOf(event, "key"), textOf(event, "value"));
      default -> addDescribed(event);
    }
  }

  private void addOld(RecordedEvent event) {
    if (event.hasField("objectSize") && event.getValue("object") instanceof RecordedObject object) {
      addLive(event, chunk.classOf(object, "type"), event.getLong("objectSize"));
    } else {
      chunk.leftOut().add(Kind.ALLOC, event, "this JDK does not give the objects' sizes");
    }
  }

  /** Ours stands for many objects, and does not say how many. */
  private void addLive(RecordedEvent event, String type, long bytes) {
    boolean ours = settings.writer == Writer.BORESCOPE;
    add(Kind.LIVE, event, type, 0, ours ? 0 : 1, bytes);
    if (!ours) {
      file.part(Kind.LIVE)
          .warnings
          .add(
              "The file has only a few of the live objects, at their own sizes, so bytes are far too low.");
    }
  }

  private void addPark(RecordedEvent event, String type) {
    if (Jfr.isLock(type)) {
      addWait(event, type.replaceFirst("\\$.*", ""));
    }
  }

  private void addWait(RecordedEvent event, String type) {
    long nanos = nanosOf(event, "duration");
    add(Kind.LOCKS, event, type, nanos, 1, nanos);
    if (settings.nanos(MONITOR_ENTER, "threshold") > 0) {
      warn(
          Kind.LOCKS,
          Writer.JDK,
          "JFR left out waits shorter than "
              + settings.text(MONITOR_ENTER, "threshold")
              + ", and those that had not ended.");
    } else if (settings.nanos(MONITOR_ENTER, "lock") > 0) {
      warn(
          Kind.LOCKS,
          Writer.ASYNC_PROFILER,
          "async-profiler kept only some of the waits shorter than its lock interval.");
    }
  }

  private void addMeasurement(RecordedEvent event) {
    Kind kind = Kind.builtIn(textOf(event, "kind"));
    if (kind == null) {
      throw new IllegalArgumentException("a measurement has an unknown kind");
    }
    add(
        kind,
        event,
        textOf(event, "label"),
        nanosOf(event, "duration"),
        event.getLong("count"),
        event.getLong("value"));
  }

  private void addDescribed(RecordedEvent event) {
    Kind kind = described.get(event.getEventType().getName());
    if (kind == null) {
      chunk.leftOut().addUnread(event);
    } else {
      Sample sample =
          kind.hasStacks()
              ? places.sample(kind, event, "")
              : places.sample(kind, event, List.of(places.threadMarker(event)));
      file.add(
          sample
              .lasting(event.getDuration().toNanos())
              .worth(event.getLong("count"), event.getLong("value")));
    }
  }

  /** If so, its own events hold all that those of its usual type do, and more. */
  private boolean isDescribed(Kind kind) {
    return described.containsValue(kind);
  }

  private void describe(@Nullable Kind kind) {
    if (kind == null) {
      hasUnknownKind = true;
    } else {
      described.put(Jfr.eventName(kind), kind);
      file.part(kind).intervalNanos = settings.nanos(Jfr.eventName(kind), "period");
    }
  }

  private void addProperty(String key, String value) {
    if (key.equals(Jfr.KIND)) {
      describe(KindText.parse(value));
    }
    Set<Kind> kinds = new HashSet<>(Kind.BUILT_IN);
    kinds.addAll(described.values());
    for (Kind kind : kinds) {
      if (key.equals(Jfr.WALKS + kind.id())) {
        file.part(kind).statedWalks += Math.max(0, Long.parseLong(value));
      } else if (key.equals(Jfr.WARNING + kind.id())) {
        file.part(kind).warnings.add(value);
      } else if (key.equals(Jfr.BIASED + kind.id())) {
        file.part(kind).biased = true;
      }
    }
  }

  /** The program's arguments may hold secrets, and are left out. */
  private void describeJvm(RecordedEvent event) {
    String command = textOf(event, "javaArguments");
    file.program = settings.writer == Writer.BORESCOPE ? command : command.split(" ", 2)[0];
    String version = textOf(event, "jvmVersion");
    Matcher within = VERSION.matcher(version);
    file.jvm =
        (textOf(event, "jvmName") + " " + (within.find() ? within.group(1) : version)).strip();
  }

  private void add(
      Kind kind, RecordedEvent event, String label, long nanos, long count, long value) {
    if (!isDescribed(kind)) {
      chunk.add(places.sample(kind, event, label).lasting(nanos).worth(count, value));
    }
  }

  private void warn(Kind kind, Writer from, String sentence) {
    if (settings.writer == from) {
      file.part(kind).warnings.add(sentence);
    }
  }
}
