package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.RecordTag;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The top-level records of a binary HPROF file: where its names and stack traces are, and the
 * segments of one of its heap dumps. Nothing is decoded until it is asked for.
 */
public final class Outline {
  static final String MAGIC = "JAVA PROFILE ";
  static final int RECORD_HEADER = 9;

  /** The first string of a redacted dump starts so, and then names the fields that have values. */
  static final String REDACTED =
      "Redacted by Borescope. Values are zero, but for threads' names and: ";

  /** It ends so if the original was cut off. The copy has an end record, which VisualVM needs. */
  static final String WAS_CUT_OFF = " (cut off)";

  private static final int VERSION_LENGTH = 5;
  private static final int ID_SIZE_OFFSET = MAGIC.length() + VERSION_LENGTH + 1;
  static final int FILE_HEADER = ID_SIZE_OFFSET + Integer.BYTES + Long.BYTES;

  /** What a class file allows. */
  private static final int MAX_NAME_BYTES = 0xFFFF;

  final String name;
  final Mapped file;
  final int idSize;

  /** The start and the end of each segment's body. */
  final LongArrayList segments = new LongArrayList();

  // Each of these leads to the body of a record.
  private final Long2LongOpenHashMap strings = new Long2LongOpenHashMap(1 << 16);
  private final Long2LongOpenHashMap classesById = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap classesBySerial = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap frames = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap traces = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap threads = new Long2LongOpenHashMap();

  private final Archive archive;
  private final int wanted;
  private final @Nullable Set<String> keptFields;
  private long header;
  private long timeMillis;
  private int dumpCount;
  private boolean isInDump;
  private boolean isCutOff;

  /**
   * Reads the outline, or throws {@link BadInputException}.
   *
   * @param number which dump, from 1. In an archive it has chosen the member already.
   */
  public Outline(String name, Mapped file, int number, Archive archive) {
    this.name = name;
    this.file = file;
    this.archive = archive;
    wanted = archive.dumpCount() > 0 ? 1 : number;
    if (file.size() < FILE_HEADER) {
      throw new BadInputException(name + " is cut off in its header; copy it again");
    }
    if (!List.of("1.0.1", "1.0.2", "1.0.3", TextDump.VERSION).contains(version())) {
      throw new BadInputException(
          name + " has HPROF version " + version() + "; Borescope reads 1.0.1 to 1.0.3");
    }
    idSize = file.s4(ID_SIZE_OFFSET);
    if (idSize != Integer.BYTES && idSize != Long.BYTES) {
      throw damaged("its ids have " + idSize + " bytes, and not 4 or 8");
    }
    long at = FILE_HEADER;
    while (at + RECORD_HEADER <= file.size() && file.u1(at) != 0) {
      at = readRecord(at);
    }
    isCutOff |= isInDump && dumpCount == wanted;
    if (dumpCount < wanted) {
      throw absent(at != file.size());
    }
    String first =
        file.u1(FILE_HEADER) == RecordTag.STRING ? string(id(FILE_HEADER + RECORD_HEADER)) : "";
    keptFields =
        first.startsWith(REDACTED)
            ? Set.copyOf(List.of(first.substring(REDACTED.length()).split(" ", -1)))
            : null;
    isCutOff |= keptFields != null && first.endsWith(WAS_CUT_OFF);
  }

  public String version() {
    return new String(file.bytes(MAGIC.length(), VERSION_LENGTH), ISO_8859_1);
  }

  public boolean isText() {
    return version().equals(TextDump.VERSION);
  }

  public int idSize() {
    return idSize;
  }

  public long timeMillis() {
    return timeMillis;
  }

  /** How many dumps there are to choose from. */
  public int dumpCount() {
    return archive.dumpCount() > 0 ? archive.dumpCount() : dumpCount;
  }

  /** Whether this is an archive's member, with further dumps after its first. */
  public boolean hidesDumps() {
    return archive.dumpCount() > 0 && dumpCount > 1;
  }

  public Archive archive() {
    return archive;
  }

  public boolean isRedacted() {
    return keptFields != null;
  }

  /** Whether a zero in this field means nothing, since the dump is redacted. */
  public boolean hasErased(Field field) {
    return keptFields != null && field.slot() < 0 && !KeptFields.isAmong(field, keptFields);
  }

  /** Whether the file ends inside the wanted dump. */
  public boolean isCutOff() {
    return isCutOff;
  }

  /** Writes the bodies of the segments end to end. */
  public void joinSegments(Output out) {
    for (int at = 0; at < segments.size(); at += 2) {
      out.putBytes(file, segments.getLong(at), segments.getLong(at + 1) - segments.getLong(at));
    }
  }

  public Optional<String> threadName(int serial) {
    long at = threads.get(serial);
    return at == 0 ? Optional.empty() : Optional.of(string(id(at + 8 + idSize)));
  }

  /** Returns a trace's frames, innermost first, or none if there is no such trace. */
  public List<StackFrame> trace(int serial) {
    long at = traces.get(serial);
    List<StackFrame> stack = new ArrayList<>();
    for (long depth = 0; at != 0 && depth < file.u4(at + 8); depth++) {
      stack.add(frame(frames.get(id(at + 12 + depth * idSize))));
    }
    return stack;
  }

  /** The bodies of the records with a tag that the wanted dump can use, in the file's order. */
  long[] records(int tag) {
    LongOpenHashSet bodies = new LongOpenHashSet();
    switch (tag) {
      case RecordTag.STRING -> bodies.addAll(strings.values());
      case RecordTag.LOAD_CLASS -> {
        bodies.addAll(classesById.values());
        bodies.addAll(classesBySerial.values());
      }
      case RecordTag.FRAME -> bodies.addAll(frames.values());
      case RecordTag.TRACE -> bodies.addAll(traces.values());
      case RecordTag.THREAD_START -> bodies.addAll(threads.values());
      default -> throw new IllegalArgumentException("records with the tag " + tag + " are skipped");
    }
    return bodies.longStream().sorted().toArray();
  }

  String string(long id) {
    long at = strings.get(id);
    if (at == 0) {
      return "";
    }
    long length = file.u4(at - Integer.BYTES) - idSize;
    return Names.decode(file.bytes(at + idSize, (int) Math.min(length, MAX_NAME_BYTES)));
  }

  String className(long classId) {
    long at = classesById.get(classId);
    String known = at == 0 ? "" : classNameAt(at);
    return known.isEmpty() ? "unknown class 0x" + Long.toHexString(classId) : known;
  }

  BadInputException damaged(String cause) {
    return new BadInputException(name + " is damaged (" + cause + "); copy or take it again");
  }

  private StackFrame frame(long at) {
    if (at == 0) {
      return new StackFrame("unknown", "unknown", "", 0);
    }
    long loaded = classesBySerial.get(file.s4(at + 4L * idSize));
    return new StackFrame(
        loaded == 0 ? "unknown" : classNameAt(loaded),
        string(id(at + idSize)),
        string(id(at + 3L * idSize)),
        file.s4(at + 4L * idSize + 4));
  }

  private String classNameAt(long at) {
    return Names.ofClass(string(id(at + 8 + idSize)));
  }

  long id(long at) {
    return idSize == Long.BYTES ? file.s8(at) : file.u4(at);
  }

  /** Returns where the next record starts. */
  private long readRecord(long at) {
    int tag = file.u1(at);
    if (tag == MAGIC.charAt(0) && isAnotherFile(at)) {
      header = at;
      endDump(true);
      return at + FILE_HEADER;
    }
    long body = at + RECORD_HEADER;
    long length = file.u4(body - Integer.BYTES);
    if (tag == RecordTag.HEAP_DUMP || tag == RecordTag.HEAP_DUMP_SEGMENT) {
      return readSegment(at, tag, body, length);
    }
    if (body + length > file.size()) {
      return body + length;
    }
    switch (tag) {
      case RecordTag.STRING -> note(strings, id(checked(body, length, idSize)), body);
      case RecordTag.LOAD_CLASS -> {
        note(classesBySerial, file.s4(checked(body, length, 8 + 2L * idSize)), body);
        note(classesById, id(body + 4), body);
      }
      case RecordTag.FRAME -> note(frames, id(checked(body, length, 8 + 4L * idSize)), body);
      case RecordTag.TRACE -> {
        long depth = file.u4(checked(body, length, 12) + 8);
        note(traces, file.s4(checked(body, length, 12 + depth * idSize)), body);
      }
      case RecordTag.THREAD_START ->
          note(threads, file.s4(checked(body, length, 8 + 2L * idSize)), body);
      case RecordTag.HEAP_DUMP_END -> endDump(false);
      default -> {}
    }
    return body + length;
  }

  private long readSegment(long at, int tag, long body, long length) {
    if (!isInDump && ++dumpCount == wanted) {
      timeMillis = file.s8(header + FILE_HEADER - Long.BYTES) + file.u4(at + 1) / 1000;
    }
    isInDump = true;
    // Before JDK 15 the length was filled in last, so a JVM that was killed has left zero.
    boolean isUnfinished =
        length == 0
            && body < file.size()
            && file.u1(body) >= HeapTag.CLASS
            && file.u1(body) <= HeapTag.PRIMITIVE_ARRAY;
    long end = isUnfinished ? Long.MAX_VALUE / 2 : body + length;
    if (dumpCount == wanted) {
      segments.add(body);
      segments.add(Math.min(end, file.size()));
    }
    if (tag == RecordTag.HEAP_DUMP) {
      endDump(end > file.size());
    }
    return end;
  }

  private void endDump(boolean isEarly) {
    isCutOff |= isEarly && isInDump && dumpCount == wanted;
    isInDump = false;
  }

  /** Files that were concatenated have a header each. */
  private boolean isAnotherFile(long at) {
    return at + FILE_HEADER <= file.size()
        && new String(file.bytes(at, MAGIC.length()), ISO_8859_1).equals(MAGIC)
        && file.s4(at + ID_SIZE_OFFSET) == idSize;
  }

  /** A later dump may give the same number to something else. */
  private void note(Long2LongOpenHashMap records, long key, long body) {
    if (dumpCount < wanted || (dumpCount == wanted && isInDump)) {
      records.put(key, body);
    } else {
      records.putIfAbsent(key, body);
    }
  }

  private long checked(long body, long length, long needed) {
    if (length < needed) {
      throw damaged(
          "the record at byte "
              + (body - RECORD_HEADER)
              + " has "
              + length
              + " bytes and needs "
              + needed);
    }
    return body;
  }

  private BadInputException absent(boolean endsEarly) {
    if (dumpCount > 0) {
      return noSuchDump(name, wanted, dumpCount);
    }
    return endsEarly
        ? new BadInputException(
            name + " is cut off or damaged before its heap dump begins; copy or take it again")
        : noDump(name);
  }

  static BadInputException noSuchDump(String name, int wanted, int count) {
    return new BadInputException(
        name + " has no dump number " + wanted + "; choose one from 1 to " + count);
  }

  static BadInputException noDump(String name) {
    return new BadInputException(
        name
            + " is an HPROF file with no heap dump; try 'borescope report', or record with heap=dump");
  }
}
