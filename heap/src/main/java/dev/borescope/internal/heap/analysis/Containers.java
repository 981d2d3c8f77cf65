package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees a collection, a cache or a growing buffer as one thing. A container is the object that the
 * application has, and not the wrappers, tables and nodes behind it. An array that belongs to no
 * such thing is a container itself.
 */
final class Containers {
  private static final int MOST_WRAPPERS = 8;

  /** On the way up a linked list, one node in so many remembers where the way ends. */
  private static final int REMEMBERED = 64;

  private static final List<String> COLLECTIONS =
      List.of(
          "java.util.AbstractCollection",
          "java.util.AbstractMap",
          "java.util.Hashtable",
          "java.util.TaskQueue",
          "com.google.common.collect.ImmutableMap",
          "java.util.concurrent.CopyOnWriteArrayList");

  private enum Role {
    OTHER,
    PART,
    WRAPPER,
    COLLECTION,
    BUFFER
  }

  private final Heap heap;
  private final @Nullable Role[] roles;
  private final Int2IntOpenHashMap tops = new Int2IntOpenHashMap();
  private final Int2LongOpenHashMap counted = new Int2LongOpenHashMap();

  Containers(Heap heap) {
    this.heap = heap;
    roles = new Role[heap.types.size()];
  }

  /** Arrays aside. */
  boolean isContainerType(int type) {
    Role role = role(type);
    return role != Role.OTHER && role != Role.PART;
  }

  /** Whether its objects are arrays, or a collection's nodes. */
  boolean isPartType(int type) {
    return role(type) == Role.PART;
  }

  /** Whether it is a string builder or the like, whose size is in characters or bytes. */
  boolean isBuffer(int container) {
    return role(heap.graph.type(container)) == Role.BUFFER;
  }

  /** The container that an object is, or is a part of, or else 0. */
  int around(int object) {
    int top = isPartType(heap.graph.type(object)) ? topPart(object) : 0;
    int owner = top == 0 ? object : owner(top);
    if (owner == 0 || !isContainerType(heap.graph.type(owner))) {
      return top != 0 && heap.type(top).isArray() ? top : 0;
    }
    for (int depth = 0, outer;
        depth < MOST_WRAPPERS
            && (outer = heap.paths.before(owner)) != 0
            && Contents.wrapped(heap, outer) == owner;
        depth++) {
      owner = outer;
    }
    return owner;
  }

  /** A container, then each collection behind it. */
  IntArrayList layers(int container) {
    IntArrayList layers = IntArrayList.of(container);
    for (int inner;
        layers.size() < MOST_WRAPPERS
            && role(heap.graph.type(layers.topInt())) == Role.WRAPPER
            && (inner = Contents.wrapped(heap, layers.topInt())) != 0; ) {
      layers.add(inner);
    }
    return layers;
  }

  /** The collection that has the elements. */
  int core(int container) {
    return layers(container).topInt();
  }

  /** By its own count where it keeps one, and -1 if it is of no known kind. */
  long size(int container) {
    int core = core(container);
    Type type = heap.type(core);
    Capacity capacity = Capacity.of(type);
    if (capacity != null) {
      return capacity.size(heap, core);
    }
    if (isBuffer(core)) {
      return heap.number(core, "count", 0);
    }
    if (type.isA("java.util.concurrent.LinkedBlockingQueue")) {
      return heap.number(heap.follow(core, "count"), "value", 0);
    }
    if (type.isArray() && !heap.isObjectArray(core)) {
      return heap.arrayLength(core);
    }
    return counted.computeIfAbsent(core, (int key) -> count(key));
  }

  /** The name that the application knows it by. */
  String className(int container) {
    String name = heap.type(container).name;
    if (name.startsWith(Contents.GUAVA) || name.startsWith("com.github.benmanes.caffeine.")) {
      return name.startsWith(Contents.GUAVA) ? "Guava cache" : "Caffeine cache";
    }
    if (name.endsWith("ConcurrentHashMap$KeySetView")) {
      return "concurrent set";
    }
    return name.startsWith("java.util.Collections$") && !name.endsWith("SetFromMap")
        ? heap.type(core(container)).name
        : name;
  }

  private long count(int core) {
    int segments = heap.type(core).isA(Contents.GUAVA) ? heap.follow(core, "segments") : 0;
    int array = segments != 0 ? segments : core;
    if (!heap.isObjectArray(array)) {
      Contents contents = Contents.of(heap, core, 0);
      return contents == null ? heap.number(core, "size", -1) : contents.size();
    }
    long count = 0;
    for (long at = 0, length = heap.arrayLength(array); at < length; at++) {
      int element = heap.slot(array, at);
      count += segments != 0 ? heap.number(element, "count", 0) : element != 0 ? 1 : 0;
    }
    return count;
  }

  /** A thread at work on a collection has its array in a local, and the collection in another. */
  private int owner(int part) {
    int owner = heap.paths.before(part);
    if (owner != 0 && Labels.link(heap, owner, part) == Labels.LOCAL) {
      for (int local : LiveThreads.locals(heap, owner).toIntArray()) {
        if (isContainerType(heap.graph.type(local)) && heap.graph.slotOf(local, part) >= 0) {
          return local;
        }
      }
    }
    return owner;
  }

  /** The last array or node on the way up. */
  private int topPart(int start) {
    IntArrayList passed = new IntArrayList();
    int part = start;
    for (int above;
        (above = heap.paths.before(part)) != 0
            && isPartType(heap.graph.type(above))
            && !isElement(part, above);
        part = above) {
      if (part % REMEMBERED == 0) {
        if (tops.containsKey(part)) {
          part = tops.get(part);
          break;
        }
        passed.add(part);
      }
    }
    for (int each : passed.toIntArray()) {
      tops.put(each, part);
    }
    return part;
  }

  /** An array of objects in a node or in another array is the application's, and no table. */
  private boolean isElement(int part, int above) {
    String name = heap.type(above).name;
    return heap.isObjectArray(part)
        && !name.endsWith("ReferenceArray")
        && !name.endsWith("$ForwardingNode")
        && !name.startsWith("com.github.benmanes.caffeine.");
  }

  private Role role(int type) {
    Role role = roles[type];
    if (role == null) {
      roles[type] = role = roleOf(heap.types.get(type));
    }
    return role;
  }

  private static Role roleOf(Type type) {
    String name = type.name;
    if (type.isArray()) {
      return Role.PART;
    }
    if (Contents.wrappedField(type) != null) {
      return Role.WRAPPER;
    }
    if (name.startsWith(Contents.GUAVA + "$")
        || name.startsWith("com.google.common.collect.ImmutableMapEntry")
        || name.startsWith("com.github.benmanes.caffeine.")) {
      return Role.PART;
    }
    for (String collection : COLLECTIONS) {
      if (type.isA(collection)) {
        return Role.COLLECTION;
      }
    }
    if (type.isA("java.lang.AbstractStringBuilder") || type.isA("java.io.ByteArrayOutputStream")) {
      return Role.BUFFER;
    }
    boolean isNode =
        name.endsWith("Node")
            || name.endsWith("$Entry")
            || name.endsWith("$TreeBin")
            || name.endsWith("Map$Index")
            || name.endsWith(".AtomicReferenceArray");
    return isNode && Ownership.isJdk(name) ? Role.PART : Role.OTHER;
  }
}
