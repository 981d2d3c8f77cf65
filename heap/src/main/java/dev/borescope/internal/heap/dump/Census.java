package dev.borescope.internal.heap.dump;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Workers;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The first pass over a dump: which classes, objects and roots it has, and how they are laid out.
 */
public final class Census {
  /** Numbers are ints, and this leaves room for invented objects. */
  public static final int MAX_OBJECTS = 2_000_000_000;

  public final Body body;
  public final Types types;
  public final Layout layout;
  public final long[] classRecords;
  public final long[] classUses;
  public final long[] rootRecords;

  /** Empty unless it was asked for. */
  public final Addresses addresses;

  /** The records of classes, instances and arrays. */
  public final long recordCount;

  /** Fewer than the records if an id is used twice. */
  public final int objectCount;

  /** False if no object has a trace with frames, as in a JVM's own dump. */
  public final boolean hasSites;

  private final List<Tally> tallies;

  public Census(Body body, boolean numbersObjects, Progress progress) {
    this.body = body;
    List<Counter> counters = new ArrayList<>();
    for (int worker = 0; worker < Workers.COUNT; worker++) {
      counters.add(new Counter(body.outline, numbersObjects));
    }
    body.scan(counters, "reading objects", progress);
    Counter sum = counters.get(0);
    counters.subList(1, counters.size()).forEach(sum::addAll);
    tallies = sum.tallies();
    classRecords = sorted(sum.classRecords);
    rootRecords = sorted(sum.rootRecords);
    classUses = new long[2 * tallies.size()];
    long records = classRecords.length;
    for (int at = 0; at < tallies.size(); at++) {
      classUses[2 * at] = tallies.get(at).tag;
      classUses[2 * at + 1] = tallies.get(at).classKey;
      records += tallies.get(at).count;
    }
    recordCount = records;
    // A JVM gives every object the same trace, which is empty.
    hasSites =
        Integer.bitCount(sum.traceBits) > 1
            || !body.outline.trace(sum.traceBits).isEmpty()
            || !body.outline.trace(0).isEmpty();
    checkCount();
    addresses = sum.addresses;
    objectCount = (int) addresses.assignNumbers();
    types = new Types(body, classRecords, classUses);
    tallies.forEach(this::checkLength);
    layout = new LayoutDetector(body.outline, types, tallies).detect(sum.idBits, sum.arraysOverlap);
  }

  /** Counts all objects, reachable or not. Nothing is known of what they retain. */
  public Histogram histogram() {
    Histogram histogram = new Histogram(types.size());
    for (Tally tally : tallies) {
      Type type = types.of(tally.tag, tally.classKey);
      histogram.add(type.index, tally.count, tally.bytes(body, type, layout));
    }
    for (Type type : types.all()) {
      histogram.add(types.classType().index, type.isInvented() ? 0 : 1, layout.classSize(type));
    }
    return histogram;
  }

  /** The arrays that have just the length at which the JVM cuts a longer one. */
  public long cutArrays() {
    return tallies.stream().mapToLong(tally -> tally.cutCount).sum();
  }

  private void checkCount() {
    String name = body.outline.name;
    if (recordCount == 0) {
      String state =
          body.outline.isCutOff() ? " is cut off before its first object" : " has no objects";
      throw new BadInputException(name + state + "; copy or take it again");
    }
    if (recordCount > MAX_OBJECTS) {
      throw new BadInputException(
          name + " has " + recordCount + " objects; Borescope's limit is " + MAX_OBJECTS);
    }
  }

  private void checkLength(Tally tally) {
    Type type = types.of(tally.tag, tally.classKey);
    long needed = 0;
    for (Field field : type.fields()) {
      needed += field.type().bytes(body.idSize);
    }
    if (tally.leastLength < needed) {
      throw body.outline.damaged(
          "a " + type.name + " has " + tally.leastLength + " bytes, and its fields need " + needed);
    }
  }

  private static long[] sorted(LongArrayList offsets) {
    long[] all = offsets.toLongArray();
    Arrays.sort(all);
    return all;
  }

  /** One thread's share. */
  private static final class Counter implements Consumer<Records> {
    final Addresses addresses = new Addresses();
    final LongArrayList classRecords = new LongArrayList();
    final LongArrayList rootRecords = new LongArrayList();

    /** All ids, or-ed together. */
    long idBits;

    /** The same for the numbers of traces. */
    int traceBits;

    /** Whether an object array starts where the last would still be if references had 8 bytes. */
    boolean arraysOverlap;

    private final Outline outline;
    private final boolean numbersObjects;
    private final Long2ObjectOpenHashMap<Tally> instances = new Long2ObjectOpenHashMap<>(1 << 12);
    private final Long2ObjectOpenHashMap<Tally> objectArrays = new Long2ObjectOpenHashMap<>();
    private final Long2ObjectOpenHashMap<Tally> primitiveArrays = new Long2ObjectOpenHashMap<>();
    private Tally previous = new Tally(HeapTag.INSTANCE, 0, Long.BYTES);
    private long previousId;
    private long previousLength;
    private long arrayStart;
    private long wideArrayEnd;

    Counter(Outline outline, boolean numbersObjects) {
      this.outline = outline;
      this.numbersObjects = numbersObjects;
    }

    @Override
    public void accept(Records records) {
      while (records.next()) {
        count(records);
      }
    }

    private void count(Records record) {
      int tag = record.tag;
      long id = record.id;
      if (tag < HeapTag.CLASS || tag > HeapTag.PRIMITIVE_ARRAY || id == 0) {
        if (RootKind.of(tag) != null) {
          rootRecords.add(record.at);
        }
        return;
      }
      idBits |= id;
      traceBits |= record.traceSerial();
      if (numbersObjects) {
        addresses.add(id);
      }
      if (tag == HeapTag.CLASS) {
        classRecords.add(record.at);
        return;
      }
      Tally tally = tally(tag, record.classKey);
      tally.add(record.at, record.length);
      if (id > previousId) {
        previous.addRoom(id - previousId, previousLength);
      } else if (id < previousId) {
        tally.addRoom(previousId - id, record.length);
      }
      previous = tally;
      previousId = id;
      previousLength = record.length;
      if (tag == HeapTag.OBJECT_ARRAY) {
        arraysOverlap |= id > arrayStart && id < wideArrayEnd;
        arrayStart = id;
        wideArrayEnd = id + 16 + 8 * record.length;
      }
    }

    private Tally tally(int tag, long classKey) {
      Long2ObjectOpenHashMap<Tally> tallies =
          tag == HeapTag.INSTANCE
              ? instances
              : tag == HeapTag.OBJECT_ARRAY ? objectArrays : primitiveArrays;
      Tally tally = tallies.get(classKey);
      if (tally == null) {
        tally = new Tally(tag, classKey, outline.idSize);
        if (tag == HeapTag.INSTANCE && outline.className(classKey).equals(Type.STACK_CHUNK)) {
          tally.records = new LongArrayList();
        }
        tallies.put(classKey, tally);
      }
      return tally;
    }

    void addAll(Counter other) {
      addresses.addAll(other.addresses);
      classRecords.addAll(other.classRecords);
      rootRecords.addAll(other.rootRecords);
      idBits |= other.idBits;
      traceBits |= other.traceBits;
      arraysOverlap |= other.arraysOverlap;
      for (Tally theirs : other.tallies()) {
        tally(theirs.tag, theirs.classKey).addAll(theirs);
      }
    }

    /** In an order that does not depend on which thread read what. */
    List<Tally> tallies() {
      List<Tally> all = new ArrayList<>();
      for (Long2ObjectOpenHashMap<Tally> some : List.of(instances, objectArrays, primitiveArrays)) {
        for (long key : sorted(new LongArrayList(some.keySet()))) {
          all.add(some.get(key));
        }
      }
      return all;
    }
  }
}
