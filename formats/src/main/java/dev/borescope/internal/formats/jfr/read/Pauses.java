package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.nanosOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.startOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Pause;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;

/** Joins one chunk's pauses, which have the times, to its collections, which have the causes. */
final class Pauses {
  private final Import file;

  // Both by the collection's id.
  private final Map<Long, Pause> collections = new TreeMap<>();
  private final Map<Long, List<RecordedEvent>> pauses = new TreeMap<>();

  /** The file's collections that have had pauses, and no end yet. */
  private final Set<Long> unfinished;

  Pauses(Import file, Set<Long> unfinished) {
    this.file = file;
    this.unfinished = unfinished;
  }

  void addCollection(RecordedEvent event) {
    long nanos = nanosOf(event, "duration");
    int count = event.hasField("pauses") ? Math.max(1, event.getInt("pauses")) : 1;
    long paused = Math.min(nanos, nanosOf(event, "sumOfPauses"));
    collections.put(
        event.getLong("gcId"),
        new Pause(
            file.name,
            startOf(event),
            nanos,
            count,
            paused,
            textOf(event, "name"),
            textOf(event, "cause"),
            0,
            0));
  }

  void addPause(RecordedEvent event) {
    pauses.computeIfAbsent(event.getLong("gcId"), absent -> new ArrayList<>()).add(event);
  }

  /** If collections were recorded, having none means that there were none. */
  void finish(boolean recorded) {
    if (recorded) {
      file.profiles.watchPauses(file.name);
    }
    Set<Long> counted = new HashSet<>(collections.keySet());
    counted.removeIf(id -> !unfinished.remove(id));
    pauses.forEach(
        (id, events) -> {
          // A concurrent collection may end in a later chunk.
          Pause whole = collections.remove(id);
          if (whole == null) {
            unfinished.add(id);
          }
          for (RecordedEvent event : events) {
            long nanos = nanosOf(event, "duration");
            String collector = whole == null ? textOf(event, "name") : whole.collector();
            String cause = whole == null ? "" : whole.cause();
            file.profiles.addPause(
                new Pause(file.name, startOf(event), nanos, 1, nanos, collector, cause, 0, 0));
          }
        });
    // One whose pauses were all in an earlier chunk has been counted there.
    collections.keySet().removeAll(counted);
    collections.values().stream()
        .filter(collection -> pauses.isEmpty() || collection.count() > 1)
        .forEach(file.profiles::addPause);
  }
}
