package dev.borescope.internal.recording.bore;

import static dev.borescope.internal.model.ThreadIdentity.NO_ID;
import static dev.borescope.internal.recording.bore.Definitions.require;
import static dev.borescope.internal.recording.bore.Fields.count;
import static dev.borescope.internal.recording.bore.Fields.index;
import static dev.borescope.internal.recording.bore.Fields.signed;
import static dev.borescope.internal.recording.bore.Fields.text;
import static dev.borescope.internal.recording.bore.Fields.varint;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the records in which versions 1 and 2 kept samples, as samples. */
final class EarlySamples {
  /** By their fixed numbers. */
  static final List<Kind> KINDS =
      List.of(
          Kind.CPU,
          Kind.WALL,
          Kind.ALLOC,
          Kind.LOCKS,
          Kind.TIME,
          Kind.CALLS,
          Kind.LIVE,
          Kind.HOLDERS);

  private static final int CPU_SAMPLE = 6;
  private static final int LABEL = 11;
  private static final int MEASUREMENT = 12;
  private static final int WALL_STATE = 13;

  /** The file does not say since when a lock's holder was seen. Rounds were this far apart. */
  private static final long HOLDER_ROUND_NANOS = 40_000_000;

  private final BoreRecords records;
  private final SampleDecoder defined;
  private final Map<Integer, LabelSet> classes = new HashMap<>(Map.of(0, LabelSet.EMPTY));
  private long cpuIntervalNanos;
  private long cpuTime;
  private long measurementTime;
  private long holderTime;

  EarlySamples(BoreRecords records, SampleDecoder defined) {
    this.records = records;
    this.defined = defined;
  }

  static ThreadIdentity threadOf(long number, String name) {
    return new ThreadIdentity(
        name, NO_ID, number < ThreadIdentity.KERNEL_ID_LIMIT ? number : NO_ID, false);
  }

  void property(String key, String value) {
    if (key.equals(Bore.intervalKey(Kind.CPU))) {
      cpuIntervalNanos = Long.parseLong(value);
    }
  }

  /** Passes over any other tag. */
  void decode(int tag, ByteBuffer in, int stackCount) {
    switch (tag) {
      case CPU_SAMPLE -> cpuSample(in, stackCount);
      case LABEL ->
          classes.put(
              count(in), LabelSet.of(List.of(SampleDecoder.label(LabelSet.CLASS, text(in)))));
      case MEASUREMENT -> measurement(in, stackCount);
      case WALL_STATE -> wallState(in, stackCount);
      default -> {}
    }
  }

  private void cpuSample(ByteBuffer in, int stackCount) {
    cpuTime += signed(in);
    ThreadIdentity thread = defined.threadOf(varint(in));
    int stack = index(in, stackCount);
    int weight = count(in);
    require(cpuIntervalNanos > 0, "a sample comes before its interval");
    long nanos = Math.multiplyExact(cpuIntervalNanos, weight);
    records.sample(new Sample(Kind.CPU, cpuTime, thread, stack, LabelSet.EMPTY, weight, nanos));
  }

  /** Its time is its end, and a wait's value is its length. */
  private void measurement(ByteBuffer in, int stackCount) {
    measurementTime += signed(in);
    int number = count(in);
    if (number >= KINDS.size()) {
      return;
    }
    Kind kind = KINDS.get(number);
    ThreadIdentity thread = defined.threadOf(varint(in));
    int stack = index(in, stackCount);
    LabelSet labels = classOf(count(in));
    long count = signed(in);
    long value = signed(in);

    long most = kind.shape() == Kind.Shape.INTERVAL ? measurementTime : 0;
    if (kind.equals(Kind.HOLDERS)) {
      most = Math.min(measurementTime - holderTime, HOLDER_ROUND_NANOS);
      holderTime = measurementTime;
    }
    long nanos = Math.max(0, Math.min(value, most));
    records.sample(
        new Sample(
            kind, measurementTime - nanos, nanos, thread, stack, labels, null, count, value));
  }

  private void wallState(ByteBuffer in, int stackCount) {
    long time = varint(in);
    long kernelId = varint(in);
    long number = varint(in);
    int stack = index(in, stackCount);
    String state = classOf(count(in)).get(LabelSet.CLASS);
    boolean ended = state.isEmpty();
    String name = ended ? "" : defined.threadOf(number).name();
    ThreadIdentity thread = new ThreadIdentity(name, NO_ID, kernelId, false);
    records.sample(
        new Sample(Kind.WALL, time, thread, stack, Kind.WALL.labelled(state), ended ? 0 : 1, 0));
  }

  private LabelSet classOf(int label) {
    LabelSet labels = classes.get(label);
    if (labels == null) {
      throw new IllegalArgumentException("a sample refers to a label not yet defined");
    }
    return labels;
  }
}
