package dev.borescope.internal.report.requests;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;

/** Some requests' elapsed time, divided among the {@link Part}s. */
public final class Split {
  private final long total;
  private final Map<Part, Long> nanos = new EnumMap<>(Part.class);

  /**
   * Measured parts come first. CPU and locks are sampled, and may overlap the others, so they get
   * no more than is left.
   *
   * @param recorded by the parts' ids
   */
  Split(long total, Map<String, Long> recorded) {
    this.total = total;
    long left = fit(recorded, total, Part.SQL, Part.DOWNSTREAM, Part.QUEUEING, Part.PAUSES);
    nanos.put(Part.OTHER, fit(recorded, left, Part.CPU, Part.LOCKS));
  }

  public long of(Part part) {
    return nanos.getOrDefault(part, 0L);
  }

  public Part largest() {
    return Collections.max(nanos.keySet(), Comparator.comparingLong(this::of));
  }

  /** As in "92% of the time in SQL". */
  public String words(Part part) {
    return percent(part) + " of the time " + part.phrase;
  }

  String percent(Part part) {
    long percent = total == 0 ? 0 : Math.round(100.0 * of(part) / total);
    return of(part) == 0 ? "-" : percent == 0 ? "<1%" : percent + "%";
  }

  /** Returns the room that is left. */
  private long fit(Map<String, Long> recorded, long room, Part... parts) {
    double sum = Arrays.stream(parts).mapToDouble(part -> recorded.getOrDefault(part.id, 0L)).sum();
    long left = room;
    for (Part part : parts) {
      long value = recorded.getOrDefault(part.id, 0L);
      nanos.put(part, Math.min(left, sum <= room ? value : Math.round(value * (room / sum))));
      left -= of(part);
    }
    return left;
  }
}
