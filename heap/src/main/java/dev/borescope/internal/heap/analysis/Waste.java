package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.store.Workers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reachable memory that copies and unused room take, the largest savings first.
 *
 * @param duplicateStrings null, like the arrays, if the dump is redacted
 */
public record Waste(
    long usedBytes,
    @Nullable Part<Duplicate> duplicateStrings,
    @Nullable Part<Duplicate> duplicateArrays,
    Part<Slack> emptyCollections,
    Part<Slack> oversizedCollections) {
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
      String id) {}

  public static Waste of(Heap heap, int limit) {
    SpareRoom room = new SpareRoom(heap);
    if (heap.outline.isRedacted()) {
      room.find();
      return new Waste(heap.usedBytes(), null, null, room.empty(limit), room.oversized(limit));
    }
    Duplicates duplicates = new Duplicates(heap, limit);
    Workers.run(duplicates::find, room::find);
    return new Waste(
        heap.usedBytes(),
        duplicates.strings.part(),
        duplicates.arrays.part(),
        room.empty(limit),
        room.oversized(limit));
  }
}
