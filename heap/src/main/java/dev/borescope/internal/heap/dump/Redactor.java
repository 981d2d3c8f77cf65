package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.RecordTag;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Copies a dump without its data. It copies only bytes whose meaning it knows, so whatever it does
 * not know is left out or zero. It needs no index.
 */
public final class Redactor {
  private final Census census;
  private final Body body;
  private final Outline outline;
  private final int idSize;
  private final Progress progress;

  /** The objects that {@link KeptFields#OF_TARGET} means, and the characters of threads' names. */
  private final LongOpenHashSet targets = new LongOpenHashSet();

  private final LongOpenHashSet nameArrays = new LongOpenHashSet();

  /** Throws {@link BadInputException} if the dump has nothing to remove. */
  public Redactor(Census census, Progress progress) {
    this.census = census;
    this.progress = progress;
    body = census.body;
    outline = body.outline;
    idSize = body.idSize;
    if (outline.isText() || outline.isRedacted()) {
      String state = outline.isText() ? " is a text dump, with no values" : " is redacted already";
      throw new BadInputException(outline.name + state + "; use it as it is");
    }
  }

  public void writeTo(OutputStream stream) throws IOException {
    findTargets();
    try {
      write(new RecordCopier(stream));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private void write(RecordCopier out) {
    // The first version has no segments.
    String version = outline.version().equals("1.0.1") ? "1.0.2" : outline.version();
    out.put((Outline.MAGIC + version + "\0").getBytes(ISO_8859_1));
    out.put(idSize, Integer.BYTES);
    out.put(outline.timeMillis(), Long.BYTES);
    writeNames(out);
    writeHeap(out);
    out.begin(RecordTag.HEAP_DUMP_END, 0);
    out.flush();
  }

  /** A thread's name is a string, or before JDK 8 the characters themselves. */
  private void findTargets() {
    follow(KeptFields.OF_TARGET.keySet(), record -> true, targets);
    nameArrays.addAll(targets);
    Type string = census.types.find("java.lang.String");
    // With an offset, a name could be a part of an array that holds other text.
    if (string != null && string.field("offset") == null) {
      follow(List.of(KeptFields.STRING_VALUE), record -> targets.contains(record.id), nameArrays);
    }
  }

  /** Adds what some fields of some instances refer to. */
  private void follow(Collection<String> names, Predicate<Records> owners, LongOpenHashSet found) {
    Field[][] byType = fields(field -> field.slot() >= 0 && names.contains(field.fullName()));
    scan(
        "finding threads' names",
        record -> {
          if (record.tag == HeapTag.INSTANCE && record.id != 0) {
            for (Field field : byType[census.types.of(record.tag, record.classKey).index]) {
              if (owners.test(record)) {
                found.add(body.id(body.values(record.at) + field.offset()));
              }
            }
          }
        });
  }

  /** A JVM writes its whole table of symbols, which has every string literal. Few are needed. */
  private void writeNames(RecordCopier out) {
    LongOpenHashSet needed = new LongOpenHashSet();
    for (long at : outline.records(RecordTag.LOAD_CLASS)) {
      needed.add(outline.id(at + 8 + idSize));
    }
    for (long at : outline.records(RecordTag.FRAME)) {
      for (int part = 1; part <= 3; part++) {
        needed.add(outline.id(at + (long) part * idSize));
      }
    }
    for (long at : outline.records(RecordTag.THREAD_START)) {
      needed.add(outline.id(at + 8 + idSize));
    }
    for (long at : census.classRecords) {
      new ClassRecord(body, at).forEachNameId(needed::add);
    }
    long unusedId = 1;
    while (needed.contains(unusedId)) {
      unusedId++;
    }
    String state = outline.isCutOff() ? Outline.WAS_CUT_OFF : "";
    byte[] mark =
        (Outline.REDACTED + String.join(" ", KeptFields.NUMBERS) + state).getBytes(ISO_8859_1);
    out.begin(RecordTag.STRING, (long) idSize + mark.length);
    out.put(unusedId, idSize);
    out.put(mark);
    for (long at : outline.records(RecordTag.STRING)) {
      if (needed.contains(outline.id(at))) {
        copy(RecordTag.STRING, at, outline.file.u4(at - Integer.BYTES), 0, out);
      }
    }
    for (long at : outline.records(RecordTag.LOAD_CLASS)) {
      copy(RecordTag.LOAD_CLASS, at, 8 + 2L * idSize, 0, out);
    }
    for (long at : outline.records(RecordTag.FRAME)) {
      copy(RecordTag.FRAME, at, 8 + 4L * idSize, 0, out);
    }
    for (long at : outline.records(RecordTag.TRACE)) {
      copy(RecordTag.TRACE, at, 12 + outline.file.u4(at + 8) * idSize, 0, out);
    }
    for (long at : outline.records(RecordTag.THREAD_START)) {
      // The names of its groups follow its own.
      copy(RecordTag.THREAD_START, at, 8 + 2L * idSize, 2 * idSize, out);
    }
  }

  private void copy(int tag, long at, long length, int zeros, RecordCopier out) {
    out.begin(tag, length + zeros);
    out.copy(outline.file, at, length);
    out.zeros(zeros);
  }

  private void writeHeap(RecordCopier out) {
    Predicate<Field> isKept =
        field -> field.slot() >= 0 || KeptFields.isAmong(field, KeptFields.NUMBERS);
    Field[][] kept = fields(isKept);
    Field[][] keptInTarget =
        fields(isKept.or(field -> KeptFields.OF_TARGET.containsValue(field.fullName())));
    scan(
        "writing",
        record -> {
          out.beginSubRecord(record.end() - record.at);
          long done =
              switch (record.tag) {
                case HeapTag.CLASS -> writeClass(record, isKept, out);
                case HeapTag.INSTANCE ->
                    writeInstance(record, targets.contains(record.id) ? keptInTarget : kept, out);
                case HeapTag.PRIMITIVE_ARRAY ->
                    copy(
                        record.at,
                        isName(record) ? record.end() : body.primitiveValues(record.at),
                        out);
                // Roots and arrays of objects have only ids and serial numbers.
                default -> copy(record.at, record.end(), out);
              };
          out.zeros(record.end() - done);
        });
    out.endSegment();
  }

  private boolean isName(Records array) {
    return array.id != 0 && nameArrays.contains(array.id);
  }

  /** Each of these returns how far it has come. */
  private long writeInstance(Records record, Field[][] byType, RecordCopier out) {
    long values = body.values(record.at);
    long done = copy(record.at, values, out);
    if (record.id != 0) {
      for (Field field : byType[census.types.of(record.tag, record.classKey).index]) {
        out.zeros(values + field.offset() - done);
        done = values + field.offset();
        done = copy(done, done + field.type().bytes(idSize), out);
      }
    }
    return done;
  }

  private long writeClass(Records record, Predicate<Field> isKept, RecordCopier out) {
    ClassRecord type = new ClassRecord(body, record.at);
    List<Field> values = new ArrayList<>(type.constants());
    values.addAll(type.statics(outline.className(record.id)));
    // Two reserved ids come before the instance size.
    long size = record.at + ClassRecord.fixedLength(idSize) - Integer.BYTES;
    copy(record.at, size - 2L * idSize, out);
    out.zeros(2L * idSize);
    long done = size;
    for (Field field : values) {
      if (!isKept.test(field)) {
        done = copy(done, field.offset(), out) + field.type().bytes(idSize);
        out.zeros(field.type().bytes(idSize));
      }
    }
    return copy(done, record.end(), out);
  }

  private long copy(long from, long to, RecordCopier out) {
    out.copy(body.bytes, from, to - from);
    return to;
  }

  /** By type, in the order of their offsets. */
  private Field[][] fields(Predicate<Field> condition) {
    return census.types.all().stream()
        .map(type -> type.fields().stream().filter(condition).toArray(Field[]::new))
        .toArray(Field[][]::new);
  }

  private void scan(String step, Consumer<Records> action) {
    Consumer<Records> visitor =
        records -> {
          while (records.next()) {
            action.accept(records);
          }
        };
    body.scan(List.of(visitor), step, progress);
  }
}
