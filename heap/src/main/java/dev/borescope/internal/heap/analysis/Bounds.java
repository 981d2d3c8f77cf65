package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks for what keeps a container from growing. A dump has no code, so it goes by fields. */
final class Bounds {
  /** A limit that allows more than this, and more than twice what is there, is none. */
  private static final long MODEST_BYTES = 256_000_000;

  private static final long SHORT_EXPIRY_NANOS = TimeUnit.MINUTES.toNanos(15);

  private static final List<String> LIMIT_WORDS =
      List.of(
          "max",
          "maximum",
          "limit",
          "capacity",
          "cap",
          "bound",
          "keep",
          "kept",
          "retain",
          "retained",
          "window",
          "budget");

  /** Of times, and of records that only follow the size. */
  private static final List<String> OTHER_WORDS =
      List.of(
          "ms",
          "millis",
          "nanos",
          "seconds",
          "time",
          "age",
          "interval",
          "seen",
          "active",
          "id",
          "fill");

  /**
   * What was found.
   *
   * @param excuse why it cannot grow much, if so
   * @param remark what else is worth saying
   * @param isFixed whether it has its size for good, though its elements may grow
   */
  record Bound(@Nullable String excuse, @Nullable String remark, boolean isFixed) {
    static final Bound NONE = new Bound(null, null, false);
  }

  private final LeakScene scene;
  private final Heap heap;

  Bounds(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  /** Takes a container, or any other object with a pile of so many entries and bytes. */
  Bound of(int holder, long entries, long bytes) {
    IntArrayList layers = scene.containers().layers(holder);
    for (int at = 0; at < layers.size(); at++) {
      int layer = layers.getInt(at);
      Type type = heap.type(layer);
      if (type.isA(Contents.GUAVA) || type.isA(Contents.CAFFEINE)) {
        return cache(layer, entries, bytes);
      }
      if (isImmutable(type, layers, at)) {
        return new Bound("It is immutable.", null, true);
      }
    }
    int core = layers.topInt();
    Type type = heap.type(core);
    if (type.isA("java.util.concurrent.ArrayBlockingQueue")) {
      int items = heap.follow(core, "items");
      return limited(
          "Its capacity", heap.isObjectArray(items) ? heap.arrayLength(items) : 0, entries, bytes);
    }
    if (type.isA("java.util.concurrent.LinkedBlockingQueue")
        || type.isA("java.util.concurrent.LinkedBlockingDeque")) {
      long capacity = heap.number(core, "capacity", Integer.MAX_VALUE);
      if (capacity < Integer.MAX_VALUE) {
        return limited("Its capacity", capacity, entries, bytes);
      }
    }
    if (type.isArray() && isFixedArray(core, entries)) {
      return new Bound(null, null, true);
    }
    return byFields(layers, entries, bytes);
  }

  /** An unmodifiable view is, if nothing else has the collection behind it. */
  private boolean isImmutable(Type type, IntArrayList layers, int at) {
    if (type.name.startsWith("java.util.Collections$Unmodifiable") && at + 1 < layers.size()) {
      return heap.dominator(layers.getInt(at + 1)) == layers.getInt(at);
    }
    return type.name.startsWith("java.util.ImmutableCollections$")
        || type.name.equals("java.util.Arrays$ArrayList")
        || type.isA("com.google.common.collect.ImmutableCollection")
        || type.isA("com.google.common.collect.ImmutableMap");
  }

  private Bound cache(int cache, long entries, long bytes) {
    boolean isGuava = heap.type(cache).isA(Contents.GUAVA);
    long limit = heap.number(cache, isGuava ? "maxWeight" : "maximum", -1);
    long weight = isGuava ? 0 : heap.number(cache, "weightedSize", entries);
    int segments = heap.follow(cache, "segments");
    for (long at = 0; heap.isObjectArray(segments) && at < heap.arrayLength(segments); at++) {
      weight += heap.number(heap.slot(segments, at), "totalWeight", 0);
    }
    Bound bound =
        limit < 0
            ? new Bound(null, "It has no maximum size.", false)
            : limited("Its maximum", limit, weight, bytes);
    long expiry = Long.MAX_VALUE;
    for (String event : List.of("Write", "Access")) {
      long nanos =
          heap.number(cache, (isGuava ? "expireAfter" : "expiresAfter") + event + "Nanos", 0);
      expiry = nanos > 0 ? Math.min(expiry, nanos) : expiry;
    }
    if (bound.excuse != null || expiry == Long.MAX_VALUE) {
      return bound;
    }
    String expires = "Its entries expire after " + duration(expiry) + ".";
    return expiry <= SHORT_EXPIRY_NANOS
        ? new Bound(expires, bound.remark, false)
        : new Bound(null, bound.remark + " " + expires, false);
  }

  private static String duration(long nanos) {
    for (TimeUnit unit : List.of(TimeUnit.DAYS, TimeUnit.HOURS, TimeUnit.MINUTES)) {
      if (nanos >= 2 * unit.toNanos(1)) {
        return nanos / unit.toNanos(1) + " " + unit.name().toLowerCase(Locale.ROOT);
      }
    }
    return Words.count(Math.max(1, TimeUnit.NANOSECONDS.toSeconds(nanos)), "second");
  }

  private static Bound limited(String subject, long limit, long used, long bytes) {
    double atLimit = (double) bytes * limit / Math.max(1, used);
    String text = subject + " is " + Words.number(limit);
    return atLimit <= Math.max(2.0 * bytes, MODEST_BYTES)
        ? new Bound(text + ".", null, false)
        : new Bound(
            null, text + ", at which it would take " + Words.size((long) atLimit) + ".", false);
  }

  /** An array that grows by copying has spare room, or an owner that counts what is in it. */
  private boolean isFixedArray(int array, long entries) {
    long length = heap.arrayLength(array);
    int owner = heap.paths.before(array);
    if (owner == 0 || Labels.link(heap, owner, array) < 0) {
      return false;
    }
    if (heap.isObjectArray(array)) {
      return entries == length && !Ownership.isJdk(heap.ownerType(owner).name);
    }
    Map<String, Long> numbers = new LinkedHashMap<>();
    addNumbers(owner, numbers);
    return numbers.values().stream().noneMatch(count -> count >= length / 2 && count < length);
  }

  private Bound byFields(IntArrayList layers, long entries, long bytes) {
    int core = layers.topInt();
    Type type = heap.type(core);
    boolean isLinkedMap = type.isA("java.util.LinkedHashMap");
    // Only a subclass can override removeEldestEntry.
    boolean mayEvict = isLinkedMap && !Ownership.isJdk(type.name);
    boolean isLru = mayEvict || (isLinkedMap && heap.number(core, "accessOrder", 0) != 0);
    boolean hasRemoved =
        heap.number(core, "modCount", 0) > entries + 1
            || (type.isA("java.util.ArrayDeque") && heap.number(core, "head", 0) != 0);
    Map<String, Long> own = new LinkedHashMap<>();
    addNumbers(core, own);
    Map<String, Long> numbers = new LinkedHashMap<>(own);
    addNumbers(heap.paths.before(layers.getInt(0)), numbers);
    String passed = null;
    for (Map.Entry<String, Long> number : numbers.entrySet()) {
      String field = number.getKey();
      long limit = number.getValue();
      List<String> words = words(field.substring(field.lastIndexOf('.') + 1));
      boolean isLimit =
          !Collections.disjoint(words, LIMIT_WORDS) && Collections.disjoint(words, OTHER_WORDS);
      // CACHE_SIZE is a limit. "size" is a count, unless a map that has its own adds one.
      boolean mayBeLimit =
          isLimit
              || (mayEvict && own.containsKey(field))
              || (words.size() > 1 && words.contains("size") && !words.contains("initial"));
      boolean isAt = entries > 1 && Math.abs(limit - entries) <= 1;
      boolean isNear =
          (entries <= limit && entries >= 0.9 * limit)
              || (isLru && bytes >= limit / 2 && bytes <= 1.5 * limit);
      if (hasRemoved
          ? (isAt && mayBeLimit) || (isNear && isLimit)
          : isAt && isLimit && !words.equals(List.of("max"))) {
        return new Bound("It is at its limit, " + field + ".", null, false);
      }
      if (isLimit && mayEvict && limit > entries && own.containsKey(field)) {
        return limited("Its limit, " + field + ",", limit, entries, bytes);
      }
      passed =
          isLimit
                  && isLru
                  && limit > 0
                  && entries > 2 * limit
                  && (own.containsKey(field)
                      || !Collections.disjoint(words, List.of("entries", "size", "capacity")))
              ? field
              : passed;
    }
    if (passed != null) {
      return new Bound(null, "It is far past " + passed + ", so it evicts too little.", false);
    }
    return mayEvict && hasRemoved && isRound(entries)
        ? new Bound("It looks like an LRU cache at its limit.", null, false)
        : Bound.NONE;
  }

  /** Of a name such as maxEntries or MAX_ENTRIES. */
  private static List<String> words(String name) {
    return List.of(
        name.replaceAll("([a-z])([A-Z])", "$1_$2").toLowerCase(Locale.ROOT).split("[_$]", -1));
  }

  /** As a programmer would write it, such as 2,500 or 4,096, give or take one. */
  private static boolean isRound(long size) {
    for (long number = Math.max(1, size - 1); number <= size + 1; number++) {
      long digits = number;
      while (digits % 10 == 0) {
        digits /= 10;
      }
      if ((digits < 100 && digits < number) || Long.bitCount(number) == 1) {
        return true;
      }
    }
    return false;
  }

  /** The whole numbers of an object and of its class, but for those that the JDK declares. */
  private void addNumbers(int object, Map<String, Long> numbers) {
    if (object == 0) {
      return;
    }
    Type type = heap.ownerType(object);
    for (Field field : heap.described(object) == null ? type.fields() : List.<Field>of()) {
      if (isCount(field)) {
        numbers.put(field.fullName(), heap.number(object, field, 0));
      }
    }
    for (Field field : type.statics()) {
      if (isCount(field)) {
        numbers.put(field.fullName(), Statics.number(heap, field));
      }
    }
  }

  private static boolean isCount(Field field) {
    return (field.type() == ValueType.INT || field.type() == ValueType.LONG)
        && !Ownership.isJdk(field.owner());
  }
}
