package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JDK's collections, Guava's immutable ones, and the caches of Guava and Caffeine. It
 * knows their fields, and gives up on any that lacks them.
 */
public final class Contents {
  static final String GUAVA = "com.google.common.cache.LocalCache";
  static final String CAFFEINE = "com.github.benmanes.caffeine.cache.BoundedLocalCache";

  private static final String PLAIN_CAFFEINE =
      "com.github.benmanes.caffeine.cache.UnboundedLocalCache";
  private static final String CONCURRENT_SET = "java.util.concurrent.ConcurrentHashMap$KeySetView";
  private static final int MOST_WRAPPERS = 8;

  /** The maps that store a marker for a null key or value. */
  private static final Set<String> MARKS_NULL =
      Set.of("java.util.IdentityHashMap", "java.util.WeakHashMap", "java.util.EnumMap");

  /** Each class, and the field that holds the collection behind it. */
  private static final String[][] WRAPPERS = {
    {"java.util.HashSet", "map"},
    {"java.util.TreeSet", "m"},
    {"java.util.Properties", "map"},
    {"java.util.Collections$UnmodifiableCollection", "c"},
    {"java.util.Collections$SynchronizedCollection", "c"},
    {"java.util.Collections$CheckedCollection", "c"},
    {"java.util.Collections$UnmodifiableMap", "m"},
    {"java.util.Collections$SynchronizedMap", "m"},
    {"java.util.Collections$CheckedMap", "m"},
    {"java.util.Collections$SetFromMap", "m"},
    {"java.util.concurrent.CopyOnWriteArraySet", "al"},
    {"java.util.concurrent.ConcurrentSkipListSet", "m"},
    {CONCURRENT_SET, "map"},
    {"java.util.concurrent.DelayQueue", "q"},
    {GUAVA + "$LocalManualCache", "localCache"},
    {CAFFEINE, "data"},
    {CAFFEINE + "$BoundedLocalManualCache", "cache"},
    {CAFFEINE + "$BoundedLocalAsyncCache", "cache"},
    {CAFFEINE + "$BoundedLocalAsyncLoadingCache", "cache"},
    {PLAIN_CAFFEINE, "data"},
    {PLAIN_CAFFEINE + "$UnboundedLocalManualCache", "cache"},
    {PLAIN_CAFFEINE + "$UnboundedLocalAsyncCache", "cache"},
    {PLAIN_CAFFEINE + "$UnboundedLocalAsyncLoadingCache", "cache"}
  };

  /** The first elements, or the first keys of a map. */
  public final IntArrayList keys = new IntArrayList();

  /** Empty unless this is a map. */
  public final IntArrayList values = new IntArrayList();

  /** The node of each entry, in a map that has nodes. */
  final IntArrayList nodes = new IntArrayList();

  private final Heap heap;
  private final int limit;
  private final boolean counts;
  private boolean isMap;
  private long size;

  /** A dump may be damaged, or taken in the middle of a change, so a list may be a cycle. */
  private long stepsLeft;

  private Contents(Heap heap, int limit, boolean counts) {
    this.counts = counts;
    this.heap = heap;
    this.limit = limit;
    this.stepsLeft = heap.graph.size;
  }

  /** Returns null for anything but an object array or a known collection. Visits all elements. */
  public static @Nullable Contents of(Heap heap, int object, int limit) {
    return read(heap, object, new Contents(heap, limit, true));
  }

  /** The same, but stops at the limit, so that {@link #size} may be too small. */
  static @Nullable Contents first(Heap heap, int object, int limit) {
    return read(heap, object, new Contents(heap, limit, false));
  }

  private static @Nullable Contents read(Heap heap, int object, Contents contents) {
    int inner = object;
    boolean isCaffeine = false;
    boolean isSet = false;
    for (int depth = 0, next;
        depth < MOST_WRAPPERS && (next = wrapped(heap, inner)) != 0;
        depth++) {
      isSet |=
          heap.type(inner).isA("java.util.AbstractSet") || heap.type(inner).isA(CONCURRENT_SET);
      isCaffeine |= heap.type(inner).isA(CAFFEINE);
      inner = next;
    }
    if (!contents.readSequence(inner)) {
      if (!contents.readMap(inner)) {
        return null;
      }
      contents.isMap = true;
    }
    if (isCaffeine) {
      contents.keys.replaceAll((int key) -> contents.referent(key));
      contents.values.replaceAll((int node) -> contents.referent(heap.follow(node, "value")));
    }
    if (isSet) {
      contents.isMap = false;
      contents.values.clear();
    }
    return contents;
  }

  public boolean isMap() {
    return isMap;
  }

  public long size() {
    return size;
  }

  /** The collection that a set or a view keeps its elements in, or 0. */
  static int wrapped(Heap heap, int object) {
    String field = wrappedField(heap.type(object));
    return field == null ? 0 : heap.follow(object, field);
  }

  static @Nullable String wrappedField(Type type) {
    for (String[] wrapper : WRAPPERS) {
      if (type.isA(wrapper[0])) {
        return wrapper[1];
      }
    }
    return null;
  }

  private boolean readSequence(int list) {
    if (heap.isObjectArray(list)) {
      return range(list, 0, Long.MAX_VALUE);
    }
    for (Type type = heap.type(list); type != null; type = type.parent()) {
      if (readSequence(list, type.name)) {
        return true;
      }
    }
    return false;
  }

  private boolean readSequence(int list, String className) {
    return switch (className) {
      case "java.util.ArrayList" -> range(field(list, "elementData"), 0, number(list, "size"));
      case "java.util.Vector" -> range(field(list, "elementData"), 0, number(list, "elementCount"));
      case "java.util.Arrays$ArrayList" -> range(field(list, "a"), 0, Long.MAX_VALUE);
      case "java.util.ImmutableCollections$ListN" ->
          range(field(list, "elements"), 0, Long.MAX_VALUE);
      case "java.util.concurrent.CopyOnWriteArrayList" ->
          range(field(list, "array"), 0, Long.MAX_VALUE);
      case "java.util.PriorityQueue",
          "java.util.concurrent.PriorityBlockingQueue",
          "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue" ->
          range(field(list, "queue"), 0, number(list, "size"));
      case "com.google.common.collect.RegularImmutableList" ->
          range(field(list, "array"), 0, Long.MAX_VALUE);
      case "com.google.common.collect.RegularImmutableSet" ->
          range(field(list, "elements"), 0, Long.MAX_VALUE);
      case "java.util.TaskQueue" -> range(field(list, "queue"), 1, number(list, "size"));
      case "java.util.concurrent.ArrayBlockingQueue" ->
          range(field(list, "items"), number(list, "takeIndex"), number(list, "count"));
      case "java.util.ArrayDeque" ->
          range(field(list, "elements"), number(list, "head"), dequeSize(heap, list));
      case "java.util.ImmutableCollections$SetN" ->
          table(field(list, "elements"), 1, at -> add(at[0]));
      case "java.util.ImmutableCollections$List12", "java.util.ImmutableCollections$Set12" ->
          oneOrTwo(list);
      case "java.util.Collections$SingletonList", "java.util.Collections$SingletonSet" ->
          add(field(list, "element"));
      case "java.util.LinkedList", "java.util.concurrent.LinkedBlockingDeque" ->
          heap.type(list).field("first") != null
              && chain(field(list, "first"), "next", node -> add(field(node, "item")));
      case "java.util.concurrent.LinkedBlockingQueue",
          "java.util.concurrent.LinkedTransferQueue",
          "java.util.concurrent.ConcurrentLinkedQueue",
          "java.util.concurrent.ConcurrentLinkedDeque" ->
          chain(
              field(list, "head"),
              "next",
              node -> field(node, "item") == 0 || add(field(node, "item")));
      default -> false;
    };
  }

  private boolean readMap(int map) {
    for (Type type = heap.type(map); type != null; type = type.parent()) {
      String name = type.name;
      if (readMap(map, name)) {
        if (MARKS_NULL.contains(name)) {
          keys.replaceAll((int key) -> isMarker(key, name) ? 0 : key);
          values.replaceAll((int value) -> isMarker(value, name) ? 0 : value);
        }
        return true;
      }
    }
    return false;
  }

  private boolean readMap(int map, String className) {
    return switch (className) {
      case "java.util.LinkedHashMap" ->
          heap.type(map).field("head") != null && chain(field(map, "head"), "after", this::entry);
      case "java.util.HashMap",
          "java.util.Hashtable",
          "java.util.WeakHashMap",
          "java.util.concurrent.ConcurrentHashMap",
          "java.lang.ThreadLocal$ThreadLocalMap" ->
          // While a concurrent map grows, the bins that have moved are in its next table.
          heap.type(map).field("table") != null
              && bins(field(map, "table"))
              && bins(field(map, "nextTable"));
      case "java.util.IdentityHashMap", "java.util.ImmutableCollections$MapN" ->
          table(field(map, "table"), 2, pair -> put(pair[0], pair[1]));
      case "java.util.ImmutableCollections$Map1" -> put(field(map, "k0"), field(map, "v0"));
      case "java.util.Collections$SingletonMap" -> put(field(map, "k"), field(map, "v"));
      case "java.util.EnumMap" -> enumMap(field(map, "keyUniverse"), field(map, "vals"));
      case "java.util.TreeMap" -> inOrder(field(map, "root"));
      case "java.util.concurrent.ConcurrentSkipListMap" ->
          chain(field(field(field(map, "head"), "node"), "next"), "next", this::entry);
      case "com.google.common.collect.RegularImmutableMap" ->
          heap.type(map).field("entries") != null
              && table(field(map, "entries"), 1, at -> entry(at[0]));
      case GUAVA ->
          table(field(map, "segments"), 1, at -> bins(field(field(at[0], "table"), "array")));
      default -> false;
    };
  }

  static long dequeSize(Heap heap, int deque) {
    int array = heap.follow(deque, "elements");
    long length = heap.isObjectArray(array) ? heap.arrayLength(array) : 0;
    return Math.floorMod(
        heap.number(deque, "tail", 0) - heap.number(deque, "head", 0), Math.max(1, length));
  }

  /** Goes round at the array's end. */
  private boolean range(int array, long start, long count) {
    if (!heap.isObjectArray(array)) {
      return false;
    }
    long length = heap.arrayLength(array);
    size = Math.max(0, Math.min(count, length));
    for (long index = 0; index < Math.min(size, limit); index++) {
      keys.add(heap.slot(array, Math.floorMod(start + index, length)));
    }
    return true;
  }

  /** Hands over each group of slots whose first is not null. */
  private boolean table(int array, int width, Predicate<int[]> action) {
    if (!heap.isObjectArray(array)) {
      return array == 0;
    }
    int[] group = new int[width];
    for (long at = 0, length = heap.arrayLength(array);
        at + width <= length && wantsMore();
        at += width) {
      group[0] = heap.slot(array, at);
      group[width - 1] = heap.slot(array, at + width - 1);
      if (group[0] != 0 && !action.test(group)) {
        return false;
      }
    }
    return true;
  }

  private boolean bins(int table) {
    return table(
        table,
        1,
        bin -> {
          int treeBinFirst = field(bin[0], "first");
          return chain(treeBinFirst != 0 ? treeBinFirst : bin[0], "next", this::entry);
        });
  }

  private boolean chain(int first, String nextField, IntPredicate action) {
    for (int node = first, next; node != 0 && wantsMore(); node = next == node ? 0 : next) {
      if (stepsLeft-- < 0 || !action.test(node)) {
        return false;
      }
      next = ownField(node, nextField);
    }
    return true;
  }

  private boolean inOrder(int root) {
    IntArrayList above = new IntArrayList();
    for (int node = root; (node != 0 || !above.isEmpty()) && wantsMore() && stepsLeft-- >= 0; ) {
      if (node != 0) {
        above.push(node);
        node = field(node, "left");
      } else {
        entry(above.topInt());
        node = field(above.popInt(), "right");
      }
    }
    return stepsLeft >= 0;
  }

  private boolean enumMap(int constants, int values) {
    if (!heap.isObjectArray(constants) || !heap.isObjectArray(values)) {
      return false;
    }
    for (long at = 0; at < Math.min(heap.arrayLength(constants), heap.arrayLength(values)); at++) {
      if (heap.slot(values, at) != 0) {
        put(heap.slot(constants, at), heap.slot(values, at));
      }
    }
    return true;
  }

  /** In place of a second element stands null, or the JDK's own marker. */
  private boolean oneOrTwo(int list) {
    add(field(list, "e0"));
    int second = field(list, "e1");
    return second == 0 || isMarker(second, "java.util.ImmutableCollections") || add(second);
  }

  /** Whether it is the plain object that a class keeps in a static field, to stand for nothing. */
  private boolean isMarker(int object, String className) {
    String type = object == 0 ? "" : heap.type(object).name;
    Type owner =
        type.equals("java.lang.Object") || type.equals("java.util.EnumMap$1")
            ? heap.types.find(className)
            : null;
    return owner != null
        && heap.graph.slotOf(heap.graph.classObject(owner.index), object) >= Type.FIRST_STATIC_SLOT;
  }

  /** A concurrent map's nodes have "val", which is null in those that are no entry. */
  private boolean entry(int node) {
    Type type = heap.type(node);
    int key = field(node, type.field("key") != null ? "key" : "referent");
    int value = field(node, "val");
    if (type.field("val") == null) {
      int guavas = field(node, "valueReference");
      value = guavas == 0 ? field(node, "value") : field(guavas, "referent");
    } else if (value == 0) {
      return true;
    }
    if (size < limit) {
      nodes.add(node);
    }
    return put(key, value);
  }

  /** Caffeine wraps weak keys, and weak or soft values, in references of its own. */
  private int referent(int object) {
    boolean isWrapped =
        object != 0 && heap.type(object).name.startsWith("com.github.benmanes.caffeine.");
    return isWrapped && heap.type(object).field("referent") != null
        ? field(object, "referent")
        : object;
  }

  private boolean wantsMore() {
    return counts || size < limit;
  }

  private boolean add(int element) {
    if (size++ < limit) {
      keys.add(element);
    }
    return true;
  }

  private boolean put(int key, int value) {
    if (size < limit) {
      values.add(value);
    }
    return add(key);
  }

  private int field(int object, String name) {
    return heap.follow(object, name);
  }

  /** A weak entry's link hides Reference's own field of that name, which is no part of the map. */
  private int ownField(int node, String name) {
    for (Field field :
        heap.described(node) == null ? heap.type(node).references() : List.<Field>of()) {
      if (field.name().equals(name) && !field.owner().equals("java.lang.ref.Reference")) {
        return heap.slot(node, field.slot());
      }
    }
    return 0;
  }

  private long number(int object, String name) {
    return heap.number(object, name, 0);
  }
}
