package dev.borescope.internal.recording.bore;

import static dev.borescope.internal.recording.bore.Definitions.require;
import static dev.borescope.internal.recording.bore.Fields.amount;
import static dev.borescope.internal.recording.bore.Fields.count;
import static dev.borescope.internal.recording.bore.Fields.index;
import static dev.borescope.internal.recording.bore.Fields.optional;
import static dev.borescope.internal.recording.bore.Fields.signed;
import static dev.borescope.internal.recording.bore.Fields.text;
import static dev.borescope.internal.recording.bore.Fields.varint;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.DisplayNames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes samples, and keeps the kinds, threads and label sets that they refer to by number. */
final class SampleDecoder {
  private final BoreRecords records;
  private final @Nullable Kind[] kinds = new Kind[Bore.MAX_KINDS];
  private final Map<Long, ThreadIdentity> threads = new HashMap<>();
  private final Map<Long, LabelSet> labelSets = new HashMap<>();
  private final long[] lastValues = new long[Bore.MAX_KINDS];
  private long lastTime;

  SampleDecoder(BoreRecords records) {
    this.records = records;
    // Versions 1 and 2 describe no kind. Version 3 describes each before it uses the number.
    EarlySamples.KINDS.toArray(kinds);
  }

  /** Null for one that this release cannot show. */
  @Nullable Kind kindOf(int number) {
    return number < kinds.length ? kinds[number] : null;
  }

  ThreadIdentity threadOf(long number) {
    ThreadIdentity thread = threads.get(number);
    if (thread == null) {
      throw new IllegalArgumentException("a sample refers to a thread not yet named");
    }
    return thread;
  }

  void kind(ByteBuffer in) {
    int number = count(in);
    require(number < kinds.length, "there are over 256 kinds");
    String id = text(in);
    String title = text(in);
    String unit = text(in);
    String shape = text(in);
    String counted = text(in);
    String keys = text(in);
    String origin = text(in);
    int flags = count(in);

    Kind kind = Kind.builtIn(id);
    if (kind == null) {
      kind =
          Kind.described(
              id,
              title,
              unit,
              shape,
              counted,
              keys,
              origin,
              (flags & Bore.HAS_INTERVAL) != 0,
              (flags & Bore.HAS_STACKS) != 0);
    }
    kinds[number] = kind;
    if (kind == null) {
      records.note("It has a kind, " + id + ", that this Borescope cannot show; use a newer one.");
    } else {
      records.kind(kind);
    }
  }

  void thread(ByteBuffer in) {
    long number = varint(in);
    String name = text(in);
    ThreadIdentity thread =
        in.hasRemaining()
            ? new ThreadIdentity(name, varint(in), varint(in), (varint(in) & 1) != 0)
            : EarlySamples.threadOf(number, name);
    threads.put(number, thread);
    records.thread(thread);
  }

  void labels(ByteBuffer in) {
    long number = varint(in);
    List<LabelSet.Label> labels = new ArrayList<>();
    while (in.hasRemaining()) {
      labels.add(label(text(in), text(in)));
    }
    labelSets.put(number, LabelSet.of(labels));
  }

  /** Only the name of a class loses what differs between runs. */
  static LabelSet.Label label(String key, String value) {
    return new LabelSet.Label(
        key, key.equals(LabelSet.CLASS) ? DisplayNames.ofClass(value) : value);
  }

  void sample(ByteBuffer in, int stackCount) {
    int number = count(in);
    lastTime += signed(in);
    Kind kind = kindOf(number);
    if (kind == null) {
      return;
    }

    ThreadIdentity thread = threadOf(varint(in));
    int stack = index(in, stackCount);
    long count = signed(in);
    lastValues[number] += in.hasRemaining() ? signed(in) : 0;
    long set = optional(in);
    LabelSet labels = set == 0 ? LabelSet.EMPTY : labelSets.get(set);
    if (labels == null) {
      throw new IllegalArgumentException("a sample refers to a label not yet defined");
    }
    long nanos = in.hasRemaining() ? amount(in) : 0;
    Span span = Span.of(optional(in), optional(in), optional(in));
    records.sample(
        new Sample(
            kind,
            lastTime,
            nanos,
            thread,
            stack,
            labels,
            span,
            count,
            lastValues[number],
            optional(in)));
  }
}
