package dev.borescope.internal.model;

import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.Frame;
import java.util.List;
import java.util.Map;

/**
 * The last seconds of a recording that is still arriving. Times are nanoseconds since 1970.
 *
 * @param now how far the recording has come; its start, until anything has arrived
 * @param samples of CPU, requests, concurrent collections and stalls
 * @param stacks those of the samples, root first
 * @param pauses the oldest first, and from further back than the samples
 * @param gaugesBefore the readings from when the samples begin
 * @param longRequests by endpoint, how many are open and have been for {@link #LONG_REQUEST_NANOS}
 */
public record Recent(
    long start,
    long now,
    boolean hasEnded,
    List<Sample> samples,
    Map<Integer, List<Frame>> stacks,
    Ownership ownership,
    List<Pause> pauses,
    Map<Gauge, Long> gauges,
    Map<Gauge, Long> gaugesBefore,
    Map<String, Long> longRequests,
    List<String> notes) {

  /** What the figures cover. One second has too few samples to rank methods by. */
  public static final long WINDOW_NANOS = 5_000_000_000L;

  /** The agent sums requests for a second before it sends them. */
  public static final long REQUEST_DELAY_NANOS = 1_300_000_000;

  public static final long KEPT_NANOS = WINDOW_NANOS + REQUEST_DELAY_NANOS;
  public static final long LONG_REQUEST_NANOS = 1_000_000_000;

  /** Where the window begins. */
  public long from() {
    return Math.max(start, now - WINDOW_NANOS);
  }

  public long windowNanos() {
    return now - from();
  }

  /** Those of a kind that ended in the window. */
  public List<Sample> inWindow(Kind kind) {
    long from = from();
    return samples.stream()
        .filter(it -> it.kind().equals(kind) && it.time() + it.nanos() >= from)
        .toList();
  }

  public List<Frame> stackOf(Sample sample) {
    return stacks.getOrDefault(sample.stack(), List.of());
  }
}
