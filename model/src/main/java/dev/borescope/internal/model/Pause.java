package dev.borescope.internal.model;

/**
 * A pause for garbage collection, or several that came too quickly to be told apart.
 *
 * @param recording the name of its source
 * @param start nanoseconds since 1970
 * @param nanos the length of the period that holds the pauses
 * @param pausedNanos the part of that for which the application stood still; all, for one pause
 * @param collector such as {@code G1 young collection}
 * @param cause such as {@code System.gc()}; empty if unknown
 * @param heapBytes what the heap held afterwards, or in some files its old generation; zero if
 *     unknown
 * @param heapLimit the most that it can hold; zero if unknown
 */
public record Pause(
    String recording,
    long start,
    long nanos,
    int count,
    long pausedNanos,
    String collector,
    String cause,
    long heapBytes,
    long heapLimit) {

  /** The same pause, with another source's name and another start. */
  public Pause placed(String source, long epochNanos) {
    return new Pause(
        source, epochNanos, nanos, count, pausedNanos, collector, cause, heapBytes, heapLimit);
  }

  /** The part in a range of time that it overlaps. A run of pauses is taken to be even. */
  public Pause within(long from, long to) {
    double part = partWithin(from, to);
    return new Pause(
        recording,
        Math.max(start, from),
        Math.round(part * nanos),
        (int) Math.max(1, Math.round(part * count)),
        Math.round(part * pausedNanos),
        collector,
        cause,
        heapBytes,
        heapLimit);
  }

  /** How much of it lies from {@code from} up to but not including {@code to}: 0 to 1. */
  public double partWithin(long from, long to) {
    return Events.partWithin(start, nanos, from, to);
  }
}
