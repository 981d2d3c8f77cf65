package dev.borescope.internal.recording.bore;

import static dev.borescope.internal.recording.bore.Fields.amount;
import static dev.borescope.internal.recording.bore.Fields.count;
import static dev.borescope.internal.recording.bore.Fields.index;
import static dev.borescope.internal.recording.bore.Fields.length;
import static dev.borescope.internal.recording.bore.Fields.text;
import static dev.borescope.internal.recording.bore.Fields.varint;
import static dev.borescope.internal.recording.bore.Fields.varints;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.Buckets;
import dev.borescope.internal.model.timing.CallTimes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;

/**
 * Turns payloads into calls. It skips records and trailing fields that it does not know, so that a
 * later release can add either within a format version.
 */
final class RecordDecoder {
  private final BoreRecords records;
  private final SampleDecoder samples;
  private final EarlySamples early;
  private int frameCount;
  private int stackCount = 1;
  private boolean ended;

  RecordDecoder(BoreRecords records) {
    this.records = records;
    samples = new SampleDecoder(records);
    early = new EarlySamples(records, samples);
  }

  boolean ended() {
    return ended;
  }

  /** Throws {@link IllegalArgumentException} with the cause if the payload is malformed. */
  void decode(ByteBuffer payload) {
    decode(payload, tag -> true);
  }

  /** The same for the records with some tags, which must refer to none of the others. */
  void decode(ByteBuffer payload, IntPredicate wanted) {
    int end = payload.limit();
    try {
      while (payload.hasRemaining() && !ended) {
        int tag = count(payload);
        int length = length(payload);
        int next = payload.position() + length;
        if (wanted.test(tag)) {
          decodeRecord(tag, payload.limit(next));
        }
        payload.limit(end).position(next);
      }
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a record is shorter than its fields", e);
    }
  }

  private void decodeRecord(int tag, ByteBuffer in) {
    switch (tag) {
      case Bore.PROPERTY -> property(text(in), text(in));
      case Bore.THREAD -> samples.thread(in);
      case Bore.METHOD ->
          records.method(varint(in), new Method(text(in), text(in), text(in), text(in)));
      case Bore.FRAME -> {
        records.frame(varint(in), count(in), FrameKind.of(varint(in)));
        frameCount++;
      }
      case Bore.STACK -> {
        for (int parent = index(in, stackCount); in.hasRemaining(); parent = stackCount++) {
          records.stack(parent, index(in, frameCount));
        }
      }
      case Bore.KIND -> samples.kind(in);
      case Bore.LABELS -> samples.labels(in);
      case Bore.SAMPLE -> samples.sample(in, stackCount);
      case Bore.PAUSE -> records.pause(pause(in));
      case Bore.CALL_TIMES -> records.callTimes(varint(in), callTimes(in));
      case Bore.SKIPPED -> records.skipped(varint(in), text(in));
      case Bore.PROGRESS -> records.progress(varint(in), varint(in), varint(in));
      case Bore.RESCUED -> records.rescued(varint(in), varints(in));
      case Bore.NOTE -> decodeNote(in);
      case Bore.TRACE_NAME -> records.traceName(count(in), count(in), text(in));
      case Bore.END -> {
        ended = true;
        records.end();
      }
      default -> early.decode(tag, in, stackCount);
    }
  }

  private void property(String key, String value) {
    records.property(key, value);
    early.property(key, value);
  }

  private void decodeNote(ByteBuffer in) {
    String sentence = text(in);
    Kind kind = in.hasRemaining() ? samples.kindOf(count(in)) : null;
    if (kind != null) {
      records.note(kind, sentence);
    } else {
      records.note(sentence);
    }
  }

  private static Pause pause(ByteBuffer in) {
    return new Pause(
        "",
        amount(in),
        amount(in),
        count(in),
        amount(in),
        text(in),
        text(in),
        amount(in),
        amount(in));
  }

  private static CallTimes callTimes(ByteBuffer in) {
    CallTimes times = new CallTimes();
    times.add(amount(in), amount(in), amount(in), amount(in));
    int first = count(in);
    int buckets = count(in);
    if ((long) first + buckets > Buckets.COUNT) {
      throw new IllegalArgumentException("a duration is out of range");
    }
    for (int bucket = first; bucket < first + buckets; bucket++) {
      times.addToBucket(bucket, amount(in));
    }
    return times;
  }
}
