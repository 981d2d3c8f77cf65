package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.nanosOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.startOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.stacks.Frame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;

/** Joins the events that one chunk has of each safepoint. Any of them may be off, or too short. */
final class Safepoints {
  static final String BEGIN = "jdk.SafepointBegin";
  static final String OPERATION = "jdk.ExecuteVMOperation";
  static final String SYNCHRONIZATION = "jdk.SafepointStateSynchronization";

  private static final String THREAD = "VM Thread";

  private final Chunk chunk;
  private final Map<Long, Safepoint> byId = new LinkedHashMap<>();

  private static final class Safepoint {
    long start = Long.MAX_VALUE;
    long end;
    long reachingNanos = -1;
    String operation = "(unknown)";
  }

  Safepoints(Chunk chunk) {
    this.chunk = chunk;
  }

  void add(RecordedEvent event) {
    String type = event.getEventType().getName();
    if (type.equals(OPERATION) && !event.getBoolean("safepoint")) {
      return;
    }
    Safepoint it = byId.computeIfAbsent(event.getLong("safepointId"), absent -> new Safepoint());
    long nanos = nanosOf(event, "duration");
    it.start = Math.min(it.start, startOf(event));
    it.end = Math.max(it.end, startOf(event) + nanos);
    if (type.equals(OPERATION)) {
      // One operation may run another, and then ends last.
      it.operation = textOf(event, "operation");
    } else if (type.equals(SYNCHRONIZATION) || (type.equals(BEGIN) && it.reachingNanos < 0)) {
      it.reachingNanos = nanos;
    }
  }

  void finish() {
    if (byId.isEmpty()) {
      return;
    }
    Import file = chunk.file();
    int stack = file.profiles.stacks().add(List.of(Frame.thread(THREAD)));
    for (Safepoint it : byId.values()) {
      add(JvmKinds.SAFEPOINTS, it, stack, Math.max(0, it.end - it.start));
      if (it.reachingNanos >= 0) {
        add(JvmKinds.REACHING, it, stack, it.reachingNanos);
      }
    }
    if (chunk.settings().nanos(OPERATION, "threshold") > 0) {
      file.warnings.add(
          "JFR left out safepoints shorter than "
              + chunk.settings().text(OPERATION, "threshold")
              + ".");
    }
  }

  private void add(Kind kind, Safepoint it, int stack, long nanos) {
    chunk
        .file()
        .add(Sample.of(kind, it.start, THREAD, stack, it.operation, 1, nanos).lasting(nanos));
  }
}
