package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import jdk.jfr.consumer.RecordedEvent;

/**
 * Reads one chunk's allocations. The two events for TLABs cover all of them between them, and
 * {@link #WEIGHTED} is a selection of both, so only one of the two sources can count.
 */
final class Allocations {
  static final String NEW_TLAB = "jdk.ObjectAllocationInNewTLAB";
  static final String OUTSIDE_TLAB = "jdk.ObjectAllocationOutsideTLAB";
  static final String WEIGHTED = "jdk.ObjectAllocationSample";

  private final Chunk chunk;
  private final boolean readsTlabs;
  private final String caveat;

  Allocations(Chunk chunk) {
    this.chunk = chunk;
    Settings settings = chunk.settings();
    boolean inside = settings.isOn(NEW_TLAB);
    boolean outside = settings.isOn(OUTSIDE_TLAB);
    readsTlabs =
        settings.writer != Settings.Writer.BORESCOPE
            && ((inside && outside) || !settings.has(WEIGHTED));
    caveat =
        inside == outside || settings.writer != Settings.Writer.JDK
            ? ""
            : (inside ? OUTSIDE_TLAB : NEW_TLAB)
                + " was off, so "
                + (inside ? "large objects are" : "all but large objects are")
                + " missing and bytes are too low.";
  }

  void addTlab(RecordedEvent event, String sizeField) {
    if (!readsTlabs) {
      chunk.leftOut().add(Kind.ALLOC, event, WEIGHTED + " covers the same allocations and more");
      return;
    }
    long bytes = event.getLong(sizeField);
    long objects =
        Math.max(1, Math.round((double) bytes / Math.max(1, event.getLong("allocationSize"))));
    chunk.add(sample(event).worth(objects, bytes)).warnIf(!caveat.isEmpty(), caveat);
  }

  /** These do not say how large the object was. */
  void addWeighted(RecordedEvent event) {
    if (readsTlabs) {
      chunk.leftOut().add(Kind.ALLOC, event, "the events for TLABs have the same allocations");
      return;
    }
    chunk
        .add(sample(event).worth(0, event.getLong("weight")))
        .warnIf(
            chunk.settings().writer == Settings.Writer.JDK,
            "JFR can charge a thread's first sample with all that the thread allocated before the recording.");
  }

  private Sample sample(RecordedEvent event) {
    return chunk.places().sample(Kind.ALLOC, event, chunk.classOf(event, "objectClass"));
  }
}
