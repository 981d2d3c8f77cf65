package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Timeline;
import java.util.List;

/**
 * One of the slowest requests, and what was done for it on any thread. Texts are raw.
 *
 * @param number as {@link dev.borescope.internal.model.Sample#request}
 * @param start nanoseconds since 1970
 * @param nanos if it is open, its age
 * @param traceId empty if it has none
 * @param medianNanos its endpoint's; zero if too few have ended
 * @param reason a sentence or two
 */
public record SlowRequest(
    String endpoint,
    long number,
    Timeline.Lane lane,
    long start,
    long nanos,
    boolean isOpen,
    boolean failed,
    String traceId,
    long medianNanos,
    Split split,
    List<Section> sections,
    String reason) {
  /** What one profile has of it, and the largest parts of that. */
  public record Section(Kind kind, long value, long count, List<Item> items) {}

  /** Its label and its line may each be empty. */
  public record Item(String label, String line, long value, long count) {}
}
