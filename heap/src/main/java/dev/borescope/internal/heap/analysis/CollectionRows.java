package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the entries of maps, or the elements of other collections and of object arrays. */
public final class CollectionRows {
  /**
   * A scan gives up on a class after so many of its objects were of the wrong kind, and none of the
   * right one. One is too few: it may have been half constructed.
   */
  private static final int MOST_MISSES = 16;

  private static final int KNOWN = -1;

  /** An entry, or an element, which has no key. */
  public record Entry(int owner, int index, int key, int value) {}

  private final Heap heap;
  private final boolean ofMaps;
  private final int[] missesByType;

  public CollectionRows(Heap heap, boolean ofMaps) {
    this.heap = heap;
    this.ofMaps = ofMaps;
    missesByType = new int[heap.types.size()];
  }

  public Stream<Entry> inAll(IntStream objects) {
    return objects
        .filter(object -> missesByType[heap.graph.type(object)] < MOST_MISSES)
        .boxed()
        .flatMap(this::in);
  }

  public Stream<Entry> in(int owner) {
    Contents contents = Contents.of(heap, owner, Integer.MAX_VALUE);
    int type = heap.graph.type(owner);
    if (contents == null || contents.isMap() != ofMaps) {
      // What a wrapper has inside differs from one to the next.
      if (missesByType[type] != KNOWN && Contents.wrapped(heap, owner) == 0) {
        missesByType[type]++;
      }
      return Stream.empty();
    }
    missesByType[type] = KNOWN;
    return IntStream.range(0, contents.keys.size())
        .mapToObj(
            at ->
                ofMaps
                    ? new Entry(owner, at, contents.keys.getInt(at), contents.values.getInt(at))
                    : new Entry(owner, at, 0, contents.keys.getInt(at)));
  }
}
