package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Workers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reachable memory that could be saved with no change in behaviour, the largest savings first. */
public record Waste(
    long usedBytes,
    Part<Duplicate> duplicateStrings,
    Part<Duplicate> duplicateArrays,
    Part<Slack> emptyCollections,
    Part<Slack> oversizedCollections) {
  /** A collection is oversized from this many times the slots it needs, and this many spare. */
  private static final int OVERSIZE_FACTOR = 3;

  private static final int LEAST_SPARE_SLOTS = 32;
  private static final int PREVIEW_ELEMENTS = 8;

  /** One kind of waste: its sums, and its first rows. */
  public record Part<T>(long wastedBytes, long rowCount, List<T> rows) {}

  /**
   * Equal strings or primitive arrays. A string's array counts with the string.
   *
   * @param value its start
   * @param id that of one copy
   */
  public record Duplicate(
      String className, String value, long length, long copies, long wastedBytes, String id) {}

  /**
   * The collections of one class in one field.
   *
   * @param id that of the first
   */
  public record Slack(
      String className,
      String holder,
      long objects,
      long elements,
      long slots,
      long wastedBytes,
      String id) {
    Slack plus(Slack other) {
      return new Slack(
          className,
          holder,
          objects + other.objects,
          elements + other.elements,
          slots + other.slots,
          wastedBytes + other.wastedBytes,
          id);
    }
  }

  public static Waste of(Heap heap, int limit) {
    Scratch scratch = heap.scratch();
    AtomicReference<Part<Duplicate>> strings = new AtomicReference<>();
    AtomicReference<Part<Duplicate>> arrays = new AtomicReference<>();
    Map<Object, Slack> empty = new LinkedHashMap<>();
    Map<Object, Slack> oversized = new LinkedHashMap<>();
    Workers.run(
        () ->
            strings.set(
                duplicates(
                    heap, scratch, Waste::isString, object -> stringContent(heap, object), limit)),
        () -> {
          arrays.set(
              duplicates(
                  heap,
                  scratch,
                  Waste::isPrimitiveArray,
                  object -> arrayContent(heap, object),
                  limit));
          findCollections(heap, empty, oversized);
        });
    return new Waste(
        heap.usedBytes(),
        requireNonNull(strings.get()),
        requireNonNull(arrays.get()),
        part(empty, limit),
        part(oversized, limit));
  }

  private static boolean isString(Type type) {
    return type.name.equals("java.lang.String");
  }

  private static boolean isPrimitiveArray(Type type) {
    return type.isArray() && type.element != ValueType.OBJECT;
  }

  private static Duplicates.@Nullable Content stringContent(Heap heap, int string) {
    Strings.Chars chars = Strings.chars(heap, string);
    return chars == null
        ? null
        : new Duplicates.Content(chars.width(), chars.start(), chars.length() * chars.width());
  }

  private static Duplicates.@Nullable Content arrayContent(Heap heap, int array) {
    long record = heap.record(array);
    if (!heap.body.hasValues(record) || isString(heap.type(heap.paths.before(array)))) {
      return null;
    }
    Type type = heap.type(array);
    long length = heap.body.arrayLength(record) * requireNonNull(type.element).bytes(0);
    return new Duplicates.Content(type.index, heap.body.primitiveValues(record), length);
  }

  private static Part<Duplicate> duplicates(
      Heap heap,
      Scratch scratch,
      Predicate<Type> isWanted,
      IntFunction<Duplicates.@Nullable Content> contentOf,
      int limit) {
    long count =
        heap.types.all().stream()
            .filter(isWanted)
            .mapToLong(type -> heap.histogram.count(type.index))
            .sum();
    Duplicates table = new Duplicates(heap, scratch, count, contentOf);
    heap.forEachReachable(heap.typesWhere(isWanted), "comparing contents", table::add);
    Comparator<Duplicates.Group> order =
        Comparator.comparingLong(Duplicates.Group::wastedBytes)
            .thenComparingInt(group -> -group.first());
    PriorityQueue<Duplicates.Group> largest = new PriorityQueue<>(order);
    long[] sums = new long[2];
    table.forEachGroup(
        group -> {
          sums[0] += group.wastedBytes();
          sums[1]++;
          largest.add(group);
          if (largest.size() > limit) {
            largest.remove();
          }
        });
    return new Part<>(
        sums[0],
        sums[1],
        largest.stream().sorted(order.reversed()).map(group -> duplicate(heap, group)).toList());
  }

  private static Duplicate duplicate(Heap heap, Duplicates.Group group) {
    int object = group.first();
    Type type = heap.type(object);
    String value;
    long length;
    if (type.element == null) {
      value = requireNonNull(Inspection.quoted(heap, object));
      length = requireNonNull(Strings.chars(heap, object)).length();
    } else {
      ValueType element = type.element;
      long start = heap.body.primitiveValues(heap.record(object));
      length = heap.arrayLength(object);
      value =
          LongStream.range(0, Math.min(length, PREVIEW_ELEMENTS))
              .mapToObj(at -> element.read(heap.body.bytes, start + at * element.bytes(0)))
              .map(
                  one ->
                      one instanceof Character letter ? Integer.toString(letter) : one.toString())
              .collect(joining(", ", "{", length > PREVIEW_ELEMENTS ? ", ...}" : "}"));
    }
    return new Duplicate(
        type.name, value, length, group.copies(), group.wastedBytes(), Labels.id(heap, object));
  }

  private static void findCollections(
      Heap heap, Map<Object, Slack> empty, Map<Object, Slack> oversized) {
    Capacity[] capacities = heap.types.all().stream().map(Capacity::of).toArray(Capacity[]::new);
    heap.forEachReachable(
        heap.typesWhere(type -> capacities[type.index] != null),
        object -> {
          Capacity capacity = capacities[heap.graph.type(object)];
          long size = capacity.size(heap, object);
          int array = heap.follow(object, capacity.arrayField());
          long slots = heap.isObjectArray(array) ? heap.arrayLength(array) : 0;
          long needed = (long) Math.ceil(size * capacity.slotsPerElement());
          if (size == 0) {
            // A subclass may hold other things, which are no waste.
            long own =
                heap.graph.shallow(object)
                    + (isOnlyIn(heap, array, object) ? heap.graph.shallow(array) : 0);
            add(heap, empty, object, size, slots, own);
          } else if (slots >= OVERSIZE_FACTOR * needed && slots - needed >= LEAST_SPARE_SLOTS) {
            add(
                heap,
                oversized,
                object,
                size,
                slots,
                (slots - needed) * heap.facts.layout().referenceBytes());
          }
        });
  }

  private static boolean isOnlyIn(Heap heap, int array, int collection) {
    return heap.tree.dominator(heap.tree.position(array)) == heap.tree.position(collection);
  }

  private static void add(
      Heap heap, Map<Object, Slack> rows, int object, long size, long slots, long wasted) {
    int outer = object;
    int owner = heap.paths.before(outer);
    if (owner != 0 && Contents.wrapped(heap, owner) == outer) {
      outer = owner;
      owner = heap.paths.before(outer);
    }
    int link = owner == 0 ? Labels.NONE : Labels.link(heap, owner, outer);
    Object key = List.of(heap.graph.type(outer), link, Labels.likeness(heap, owner));
    Slack earlier = rows.get(key);
    String holder = earlier != null ? earlier.holder : holder(heap, owner, link);
    Slack row =
        new Slack(heap.type(outer).name, holder, 1, size, slots, wasted, Labels.id(heap, outer));
    rows.put(key, earlier == null ? row : earlier.plus(row));
  }

  private static String holder(Heap heap, int owner, int link) {
    if (link < 0) {
      return link == Labels.ELEMENT
          ? heap.type(owner).name
          : link == Labels.LOCAL ? "a local variable" : "a root";
    }
    return Objects.requireNonNullElse(heap.described(owner), heap.type(owner)).name
        + "."
        + Labels.linkName(heap, owner, link);
  }

  private static Part<Slack> part(Map<Object, Slack> rows, int limit) {
    return new Part<>(
        rows.values().stream().mapToLong(Slack::wastedBytes).sum(),
        rows.size(),
        rows.values().stream()
            .sorted(Comparator.comparingLong(row -> -row.wastedBytes))
            .limit(limit)
            .toList());
  }
}
