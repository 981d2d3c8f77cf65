package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums empty and oversized collections, by their class and the field that holds them. */
final class SpareRoom {
  /** A collection is oversized from this many times the slots it needs, and this many spare. */
  private static final int OVERSIZE_FACTOR = 3;

  private static final int LEAST_SPARE_SLOTS = 32;

  /** The collections of one class in one field. */
  private static final class Sum {
    final int first;
    final int owner;
    final int link;
    long objects;
    long elements;
    long slots;
    long wastedBytes;

    Sum(int first, int owner, int link) {
      this.first = first;
      this.owner = owner;
      this.link = link;
    }
  }

  private final Heap heap;
  private final Map<List<Integer>, Sum> empty = new LinkedHashMap<>();
  private final Map<List<Integer>, Sum> oversized = new LinkedHashMap<>();

  SpareRoom(Heap heap) {
    this.heap = heap;
  }

  void find() {
    Capacity[] capacities = heap.types.all().stream().map(Capacity::of).toArray(Capacity[]::new);
    heap.forEachReachable(
        heap.typesWhere(type -> capacities[type.index] != null),
        object -> examine(object, capacities[heap.graph.type(object)]));
  }

  Waste.Part<Waste.Slack> empty(int limit) {
    return part(empty, limit);
  }

  Waste.Part<Waste.Slack> oversized(int limit) {
    return part(oversized, limit);
  }

  private void examine(int collection, Capacity capacity) {
    long size = capacity.size(heap, collection);
    int array = heap.follow(collection, capacity.arrayField());
    long slots = heap.isObjectArray(array) ? heap.arrayLength(array) : 0;
    long needed = (long) Math.ceil(size * capacity.slotsPerElement());
    if (size == 0) {
      // A subclass may hold other things, which are no waste.
      long arrayBytes = heap.dominator(array) == collection ? heap.graph.shallow(array) : 0;
      add(empty, collection, size, slots, heap.graph.shallow(collection) + arrayBytes);
    } else if (slots >= OVERSIZE_FACTOR * needed && slots - needed >= LEAST_SPARE_SLOTS) {
      add(
          oversized,
          collection,
          size,
          slots,
          (slots - needed) * heap.facts.layout().referenceBytes());
    }
  }

  private void add(
      Map<List<Integer>, Sum> sums, int collection, long size, long slots, long wasted) {
    int wrapper = heap.paths.before(collection);
    int outer =
        wrapper != 0 && Contents.wrapped(heap, wrapper) == collection ? wrapper : collection;
    int owner = heap.paths.before(outer);
    int link = Labels.link(heap, owner, outer);
    List<Integer> place = List.of(heap.graph.type(outer), link, Labels.likeness(heap, owner));
    Sum sum = sums.computeIfAbsent(place, key -> new Sum(outer, owner, link));
    sum.objects++;
    sum.elements += size;
    sum.slots += slots;
    sum.wastedBytes += wasted;
  }

  private Waste.Part<Waste.Slack> part(Map<List<Integer>, Sum> sums, int limit) {
    return new Waste.Part<>(
        sums.values().stream().mapToLong(sum -> sum.wastedBytes).sum(),
        sums.size(),
        sums.values().stream()
            .sorted(Comparator.comparingLong(sum -> -sum.wastedBytes))
            .limit(limit)
            .map(this::describe)
            .toList());
  }

  private Waste.Slack describe(Sum sum) {
    return new Waste.Slack(
        heap.type(sum.first).name,
        holder(sum.owner, sum.link),
        sum.objects,
        sum.elements,
        sum.slots,
        sum.wastedBytes,
        Labels.id(heap, sum.first));
  }

  private String holder(int owner, int link) {
    if (link < 0) {
      return link == Labels.ELEMENT
          ? heap.type(owner).name
          : link == Labels.LOCAL ? "a local variable" : "a root";
    }
    return heap.ownerType(owner).name + "." + Labels.linkName(heap, owner, link);
  }
}
