package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;

/**
 * Numbers the reachable objects as vertices, in depth-first order; vertex 0 is above all roots. Its
 * stack is the chain of parents, with a cursor for each.
 *
 * <p>Most objects have one referrer, which is their parent, so only the other references are noted.
 * The search waits for memory more than anything else. It therefore goes to an object's nearest
 * neighbour first, which tends to follow the order of allocation, and reads ahead in arrays.
 */
final class DepthFirst {
  /** References to a root decide nothing, so it keeps this in place of its vertex. */
  private static final int ROOT = -1;

  /** So many slots are looked at together. */
  private static final int WINDOW = 32;

  // A cursor is one of these, or the next slot plus FIRST_SLOT.
  private static final int NEW = 0;
  private static final int FIRST_SLOT = 1;

  private final Graph graph;
  private final Progress progress;
  private final Ints objects;
  private final Ints parents;
  private final Ints vertices;
  private final Ints cursors;
  private final Output noted;
  private final int[] window = new int[WINDOW];
  private int count = 1;

  /** Keeps the compiler from dropping loads that only warm the cache. */
  @SuppressWarnings("unused")
  private long sink;

  /**
   * Takes four arrays of zeros, of which the first two are the result.
   *
   * @param noted gets each other reference as two vertices, from and to
   */
  DepthFirst(
      Graph graph,
      Ints objects,
      Ints parents,
      Ints vertices,
      Ints cursors,
      Output noted,
      Progress progress) {
    this.graph = graph;
    this.objects = objects;
    this.parents = parents;
    this.vertices = vertices;
    this.cursors = cursors;
    this.noted = noted;
    this.progress = progress;
  }

  /** Returns the number of vertices. */
  int run() {
    for (int root = 0; root < graph.rootCount(); root++) {
      vertices.set(graph.root(root), ROOT);
    }
    // Null needs no test of its own then.
    vertices.set(0, ROOT);
    for (int root = 0; root < graph.rootCount(); root++) {
      for (int vertex = add(graph.root(root), 0); vertex != 0; ) {
        vertex = advance(vertex);
      }
    }
    return count;
  }

  /** Follows references until one leads to a new vertex. Returns that, or else the parent. */
  private int advance(int vertex) {
    int object = objects.get(vertex);
    long shape = graph.shape(object);
    long first = Graph.firstSlotIn(shape);
    long cursor = Integer.toUnsignedLong(cursors.get(vertex));
    if (cursor == NEW) {
      cursor = FIRST_SLOT;
      int nearest = nearestNew(object, first);
      if (nearest != 0) {
        return descend(vertex, cursor, nearest);
      }
    }
    for (int target; (target = graph.slot(first + cursor - FIRST_SLOT)) >= 0; cursor++) {
      if (cursor % WINDOW == 0) {
        readAhead(first + cursor);
      }
      if (isNew(vertex, target)) {
        return descend(vertex, cursor + 1, target);
      }
    }
    int type = graph.classObject(Graph.typeIn(shape));
    return isNew(vertex, type) ? descend(vertex, cursor, type) : parents.get(vertex);
  }

  /** Notes the reference if its target is known. The first child is met a second time. */
  private boolean isNew(int vertex, int target) {
    int known = vertices.get(target);
    if (known > 0 && known != vertex + 1) {
      noted.putInt(vertex);
      noted.putInt(known);
    }
    return known == 0;
  }

  private int nearestNew(int object, long first) {
    int nearest = 0;
    int least = Integer.MAX_VALUE;
    for (int at = 0, target; at < WINDOW && (target = graph.slot(first + at)) >= 0; at++) {
      int distance = vertices.get(target) == 0 ? Math.abs(target - object) : Integer.MAX_VALUE;
      nearest = distance < least ? target : nearest;
      least = Math.min(least, distance);
    }
    return nearest;
  }

  /** Loads that do not depend on each other wait together, and so take a tenth of the time. */
  private void readAhead(long first) {
    int length = 0;
    long sum = 0;
    for (int target; length < WINDOW && (target = graph.slot(first + length)) >= 0; length++) {
      window[length] = target;
    }
    for (int at = 0; at < length; at++) {
      sum += vertices.get(window[at]) + graph.shape(window[at]);
    }
    for (int at = 0; at < length; at++) {
      window[at] = Math.max(0, graph.slot(graph.firstSlot(window[at])));
    }
    for (int at = 0; at < length; at++) {
      sum += vertices.get(window[at]) + graph.shape(window[at]);
    }
    sink += sum;
  }

  private int descend(int vertex, long cursor, int target) {
    cursors.set(vertex, (int) cursor);
    vertices.set(target, count);
    return add(target, vertex);
  }

  private int add(int object, int parent) {
    if ((count & Progress.INTERVAL_MASK) == 0) {
      progress.report("following references", count, graph.size);
    }
    objects.set(count, object);
    parents.set(count, parent);
    return count++;
  }
}
