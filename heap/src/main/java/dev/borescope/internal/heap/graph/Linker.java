package dev.borescope.internal.heap.graph;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.dump.Addresses;
import dev.borescope.internal.heap.dump.Body;
import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Records;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.store.IndexWriter;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Section;
import dev.borescope.internal.heap.store.Workers;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The second pass over a dump: turns ids into numbers, and writes the {@link Graph}. */
final class Linker {
  /** From this many objects, threads claim slots by the huge page. */
  private static final int MANY_OBJECTS = 1 << 20;

  private static final int SMALL_BLOCK_SLOTS = 1 << 14;

  /**
   * In dumps of a JVM that ran release 0.1.0 with {@code --alloc}, this watches a sampled object
   * through a weak reference. Were that to count, no holder would retain the object, and most large
   * arrays are sampled.
   */
  private static final String AGENT_SAMPLE = "dev.borescope.internal.agent.alloc.Survivors$Sample";

  private static final int LEFT_OUT = -1;
  private static final int[] NO_LOCALS = {};

  private final Census census;
  private final Body body;
  private final Addresses addresses;
  private final Types types;
  private final IndexWriter index;
  private final Scratch scratch;
  private final int bootLoader;
  private final long[] classObjects;
  private final Plan[] plans;

  // Objects can come in any order, so these are filled in memory and then written.
  private final Split offsets;
  private final Split shapes;
  private final Ints sizes;

  private final AtomicLong claimed = new AtomicLong();
  private final int blockSlots;

  /** How to read the instances of one class. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read for every object.
  private record Plan(long size, int[] referenceOffsets, long stackWordsOffset) {}

  /**
   * Longs in two arrays of ints, which later steps can use again.
   *
   * @param high null if each fits in an int
   */
  private record Split(@Nullable Ints high, Ints low) {
    long get(int index) {
      return high == null
          ? low.get(index)
          : (long) high.get(index) << Integer.SIZE | Integer.toUnsignedLong(low.get(index));
    }

    void set(int index, long value) {
      if (high != null) {
        high.set(index, (int) (value >>> Integer.SIZE));
      }
      low.set(index, (int) value);
    }

    void writeTo(Output out) {
      for (int index = 0; index < low.length(); index++) {
        out.putLong(get(index));
      }
    }

    void release(Scratch scratch) {
      scratch.release(high == null ? new Ints[] {low} : new Ints[] {high, low});
    }
  }

  Linker(Census census, IndexWriter index, Scratch scratch) {
    this.census = census;
    this.index = index;
    this.scratch = scratch;
    body = census.body;
    addresses = census.addresses;
    types = census.types;
    bootLoader = census.objectCount + 1;
    int size = bootLoader + 1;
    classObjects = new long[types.size()];
    for (Type type : types.all()) {
      classObjects[type.index] = type.isInvented() ? size++ : addresses.numberOf(type.classId());
    }
    plans = new Plan[types.size()];
    blockSlots = size < MANY_OBJECTS ? SMALL_BLOCK_SLOTS : Output.HUGE_PAGE / Integer.BYTES;
    boolean isLong = body.bytes.size() > Integer.MAX_VALUE;
    Ints[] columns = scratch.several(isLong ? 5 : 4, size);
    sizes = columns[0];
    shapes = new Split(columns[1], columns[2]);
    offsets = new Split(isLong ? columns[4] : null, columns[3]);
  }

  /** Writes all that a {@link Graph} needs. */
  void link(Int2ObjectMap<IntArrayList> localsByThread, Progress progress) {
    // Two threads could mix the records of an id that is used twice.
    int workers = census.recordCount == census.objectCount ? Workers.COUNT : 1;
    index.align(blockSlots * Integer.BYTES);
    List<Writer> writers = new ArrayList<>();
    while (writers.size() < workers) {
      writers.add(new Writer());
    }
    body.scan(writers, "reading references", progress);
    Writer last = writers.get(0);
    for (Int2ObjectMap.Entry<IntArrayList> thread : localsByThread.int2ObjectEntrySet()) {
      Records record = new Records(body, offsets.get(thread.getIntKey()), body.bytes.size());
      // No size has been set for a class, should the dump call one a thread.
      if (sizes.get(thread.getIntKey()) != 0 && record.next()) {
        last.link(record, thread.getValue().toIntArray());
      }
    }
    types.all().forEach(last::linkClass);
    Type loader = types.loaderType();
    last.open(bootLoader, -1, loader, plan(loader).size, loader.references().size());
    loader.references().forEach(field -> last.out.put(0));
    last.close(bootLoader);
    writers.forEach(writer -> writer.out.finish());
    index.finish(Section.SLOTS, claimed.get() * Integer.BYTES);
    Workers.run(
        () -> index.write(Section.SHAPES, (long) sizes.length() * Long.BYTES, shapes::writeTo),
        () -> index.write(Section.SIZES, sizes));
    index.write(Section.CLASS_OBJECTS, classObjects);
    shapes.release(scratch);
    scratch.release(sizes);
  }

  /** No search needs these, so they can be written during one. */
  void writeOffsets() {
    index.write(Section.OFFSETS, (long) sizes.length() * Long.BYTES, offsets::writeTo);
    offsets.release(scratch);
  }

  /** A plan is immutable, so a race only repeats the work. */
  private Plan plan(Type type) {
    Plan plan = plans[type.index];
    return plan != null ? plan : makePlan(type);
  }

  private Plan makePlan(Type type) {
    int[] references = new int[type.references().size()];
    for (Field field : type.references()) {
      boolean isWatch = type.name.equals(AGENT_SAMPLE) && field.name().equals("object");
      references[field.slot()] = isWatch ? LEFT_OUT : (int) field.offset();
    }
    Field words = type.stackWords();
    long wordsOffset = words == null ? -1 : words.offset();
    Plan plan = new Plan(census.layout.instanceSize(type), references, wordsOffset);
    plans[type.index] = plan;
    return plan;
  }

  /** One thread's share. */
  private final class Writer implements Consumer<Records> {
    final SlotWriter out = new SlotWriter(index.begin(), addresses, claimed, blockSlots);
    private boolean hasSlots;

    @Override
    public void accept(Records records) {
      while (records.next()) {
        link(records, NO_LOCALS);
      }
    }

    void link(Records record, int[] locals) {
      int tag = record.tag;
      if (tag <= HeapTag.CLASS || tag > HeapTag.PRIMITIVE_ARRAY || record.id == 0) {
        return;
      }
      int object = addresses.numberOf(record.id);
      Type type = types.of(tag, record.classKey);
      ValueType element = type.element;
      long values = body.values(record.at);
      if (element == null) {
        Plan plan = plan(type);
        open(
            object,
            record.at,
            type,
            sizeOf(plan, values),
            (long) plan.referenceOffsets.length + locals.length);
        for (int offset : plan.referenceOffsets) {
          out.putId(offset == LEFT_OUT ? 0 : body.id(values + offset));
        }
      } else {
        long count = element == ValueType.OBJECT ? record.length : 0;
        open(
            object,
            record.at,
            type,
            census.layout.arraySize(element, record.length),
            count + locals.length);
        putElements(values, count);
      }
      for (int local : locals) {
        out.put(local);
      }
      close(object);
    }

    void linkClass(Type type) {
      int object = (int) classObjects[type.index];
      IntArrayList targets = new IntArrayList();
      Type parent = type.parent();
      targets.add(parent == null ? 0 : (int) classObjects[parent.index]);
      int loader = addresses.numberOf(type.loaderId());
      targets.add(loader == 0 ? bootLoader : loader);
      for (Field field : type.statics()) {
        if (field.slot() >= 0) {
          targets.add(addresses.numberOf(body.id(field.offset())));
        }
      }
      open(object, type.offset(), types.classType(), census.layout.classSize(type), targets.size());
      targets.forEach(out::put);
      close(object);
    }

    private void putElements(long start, long count) {
      for (long at = start; at < start + count * body.idSize; at += body.idSize) {
        out.putId(body.id(at));
      }
    }

    private long sizeOf(Plan plan, long values) {
      return plan.stackWordsOffset < 0
          ? plan.size
          : census.layout.stackChunkSize(plan.size, body.bytes.u4(values + plan.stackWordsOffset));
    }

    void open(int object, long offset, Type type, long size, long slotCount) {
      hasSlots = slotCount > 0;
      offsets.set(object, offset);
      shapes.set(object, Graph.shape(type.index, hasSlots ? out.reserve(slotCount + 1) : 0));
      sizes.set(object, (int) (size / Graph.WORD));
    }

    void close(int object) {
      if (hasSlots) {
        out.put(~object);
      }
    }
  }
}
