package dev.borescope.internal.heap.graph;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.dump.Addresses;
import dev.borescope.internal.heap.dump.Body;
import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.dump.Outline;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.store.Fingerprint;
import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Section;
import dev.borescope.internal.heap.store.Workers;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An indexed dump. Objects are the numbers of its {@link Graph}, and 0 is null. */
public final class Heap {
  private static final int PART_OBJECTS = 1 << 18;

  public final OpenOptions opening;
  public final Outline outline;
  public final Body body;
  public final Types types;
  public final Facts facts;
  public final Graph graph;
  public final Tree tree;
  public final RootRecords rootRecords;

  /** These avoid weak references where they can. */
  public final ShortestPaths paths;

  /** The reachable objects, by type. */
  public final Histogram histogram;

  /** Sentences about the index that the user should see. Any thread may add one. */
  public final List<String> notes = new CopyOnWriteArrayList<>();

  /** The dump as it was when it was opened, or null if its index could not be kept. */
  @Nullable Fingerprint fingerprint;

  private volatile @Nullable Referrers referrers;
  private final Path scratchDirectory;
  private final Mapped offsets;
  private final Int2ObjectOpenHashMap<Type> described = new Int2ObjectOpenHashMap<>();

  Heap(Index index, Body body, Types types, OpenOptions opening, Path scratchDirectory) {
    this.opening = opening;
    this.body = body;
    this.types = types;
    this.scratchDirectory = scratchDirectory;
    outline = body.outline();
    facts = Facts.of(index.get(Section.FACTS).toLongs());
    graph = new Graph(index, types, index.get(Section.ROOTS));
    tree = new Tree(index);
    rootRecords = new RootRecords(index.get(Section.ROOT_RECORDS));
    paths = new ShortestPaths(Ints.in(index.get(Section.NEARER)));
    histogram = new Histogram(index.get(Section.HISTOGRAM).toLongs());
    offsets = index.get(Section.OFFSETS);
    for (Type type : types.all()) {
      described.put(graph.classObject(type.index), type);
    }
  }

  public Scratch scratch() {
    return opening.scratch(scratchDirectory);
  }

  /** The first call for a dump reads all its references, and stores the result by the index. */
  public Referrers referrers() {
    Referrers known = referrers;
    return known != null ? known : openReferrers();
  }

  private synchronized Referrers openReferrers() {
    Referrers opened = referrers != null ? referrers : opening.referrers(this, scratchDirectory);
    referrers = opened;
    return opened;
  }

  /** Searches the whole graph again, with weak references as good as any. */
  public ShortestPaths pathsThroughWeakReferences() {
    return new ShortestPaths(ShortestPaths.search(graph, scratch(), true));
  }

  /** Searches again, for strong paths to some objects that need no local. Null if one has none. */
  public @Nullable ShortestPaths pathsWithoutLocals(IntArrayList objects) {
    return ShortestPaths.withoutLocals(graph, types, scratch(), objects);
  }

  public long usedBytes() {
    return tree.retained(Tree.TOP);
  }

  public int reachableCount() {
    return tree.end(Tree.TOP) - 1;
  }

  public int bootLoader() {
    return facts.dumpObjects() + 1;
  }

  public boolean isReachable(int object) {
    return tree.position(object) != Tree.TOP;
  }

  /** Zero for an object that cannot be reached. */
  public long retained(int object) {
    return isReachable(object) ? tree.retained(tree.position(object)) : 0;
  }

  /** Zero if only the roots together keep it, or nothing does. */
  public int dominator(int object) {
    return tree.object(tree.dominator(tree.position(object)));
  }

  public Type type(int object) {
    return types.get(graph.type(object));
  }

  /** The class that a class object stands for, and null for any other object. */
  public @Nullable Type described(int object) {
    return graph.type(object) == types.classType().index ? described.get(object) : null;
  }

  /** The class that has an object's fields: for a class object, not {@code java.lang.Class}. */
  public Type ownerType(int object) {
    Type described = described(object);
    return described != null ? described : type(object);
  }

  public int loaderOf(Type type) {
    return graph.slot(graph.firstSlot(graph.classObject(type.index)) + Type.LOADER_SLOT);
  }

  /** Where an object's record is, or -1 if it was invented. */
  public long record(int object) {
    return offsets.longAt(object);
  }

  /** Its id in the dump. That of the boot loader is 0, and an invented class's is negative. */
  public long id(int object) {
    return object >= bootLoader() ? bootLoader() - object : body.objectId(record(object));
  }

  /** Returns 0 if there is no object with this id. */
  public int find(long id) {
    if (id <= 0 && id > bootLoader() - graph.size) {
      return (int) (bootLoader() - id);
    }
    int low = 1;
    int high = facts.dumpObjects();
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = Long.compareUnsigned(Addresses.sortKey(id(middle)), Addresses.sortKey(id));
      if (order == 0) {
        return middle;
      }
      low = order < 0 ? middle + 1 : low;
      high = order < 0 ? high : middle - 1;
    }
    return 0;
  }

  public long arrayLength(int array) {
    return body.arrayLength(record(array));
  }

  /** An element of an array that the caller knows to have primitive values, boxed. */
  public Object element(int array, long index) {
    ValueType element = requireNonNull(type(array).element);
    return element.read(body.bytes, body.primitiveValues(record(array)) + index * element.bytes(0));
  }

  /** An object's fields, or the static ones if it is a class. An invented object has none. */
  public List<Field> fields(int object) {
    Type described = described(object);
    return described != null
        ? described.statics()
        : record(object) < 0 ? List.of() : type(object).fields();
  }

  /** Where the value of one of an object's {@link #fields} is. */
  public long offset(int object, Field field) {
    return (described(object) != null ? 0 : body.values(record(object))) + field.offset();
  }

  /** Reads one of an object's {@link #fields} that is not a reference, boxed. */
  public Object primitive(int object, Field field) {
    return field.type().read(body.bytes, offset(object, field));
  }

  /** Follows a field. Gives 0 if the object is null or has no such reference, so calls can nest. */
  public int follow(int object, String fieldName) {
    Field field = instanceField(object, fieldName);
    return field == null || field.slot() < 0 ? 0 : slot(object, field.slot());
  }

  /** The caller knows that the object has this slot. */
  public int slot(int object, long place) {
    return graph.slot(graph.firstSlot(object) + place);
  }

  /**
   * Reads a whole-numbered or boolean field, or gives the fallback if the dump has no value for it.
   */
  public long number(int object, String fieldName, long fallback) {
    return number(object, instanceField(object, fieldName), fallback);
  }

  /** The same for a field that the object's class is known to have, or null. */
  public long number(int object, @Nullable Field field, long fallback) {
    if (field == null || field.slot() >= 0 || record(object) < 0) {
      return fallback;
    }
    Object value = field.type().read(body.bytes, body.values(record(object)) + field.offset());
    long whole = value instanceof Number number ? number.longValue() : value.equals(true) ? 1 : 0;
    return whole == 0 && outline.hasErased(field) ? fallback : whole;
  }

  public boolean isObjectArray(int object) {
    return object != 0 && type(object).element == ValueType.OBJECT;
  }

  /** The reachable objects of some types, in the order of their ids. */
  public void forEachReachable(boolean[] byType, IntConsumer action) {
    for (int part = 0; part < partCount(); part++) {
      forEachReachable(byType, part, "looking for objects", action);
    }
  }

  /** The same on several threads, and so in no order. */
  public void shareReachable(boolean[] byType, String step, IntConsumer action) {
    Workers.share(partCount(), part -> forEachReachable(byType, part, step, action));
  }

  public boolean[] typesWhere(Predicate<Type> condition) {
    boolean[] byType = new boolean[types.size()];
    for (Type type : types.all()) {
      byType[type.index] = condition.test(type);
    }
    return byType;
  }

  private int partCount() {
    return (graph.size - 1) / PART_OBJECTS + 1;
  }

  private void forEachReachable(boolean[] byType, int part, String step, IntConsumer action) {
    int from = part * PART_OBJECTS;
    if (part > 0) {
      opening.progress().report(step, from, graph.size);
    }
    graph.forEachOf(
        byType,
        from,
        Math.min(graph.size, from + PART_OBJECTS),
        object -> {
          if (isReachable(object)) {
            action.accept(object);
          }
        });
  }

  private @Nullable Field instanceField(int object, String name) {
    return object == 0 || described(object) != null ? null : type(object).field(name);
  }
}
