package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Scratch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** For each reachable object, the one before it on a shortest path from a root. */
public final class ShortestPaths {
  /** A root has itself. An object with no strong path has the negative of the one before it. */
  private final Ints nearer;

  ShortestPaths(Ints nearer) {
    this.nearer = nearer;
  }

  /**
   * Searches breadth first.
   *
   * @param weakIsStrong whether to follow weak references at once, and not as a last resort
   */
  static Ints search(Graph graph, Scratch scratch, boolean weakIsStrong) {
    Search search = new Search(graph, scratch, weakIsStrong);
    search.run();
    scratch.release(search.queue);
    return search.nearer;
  }

  /**
   * Searches through strong references that are no thread's locals, until some objects are found.
   *
   * @return null if any of them has no such path
   */
  static @Nullable ShortestPaths withoutLocals(
      Graph graph, Types types, Scratch scratch, IntArrayList wanted) {
    Search search = new Search(graph, scratch, false);
    search.slotCounts =
        types.all().stream()
            .mapToInt(
                type -> type.isA("java.lang.Thread") ? type.references().size() : Integer.MAX_VALUE)
            .toArray();
    return search.finds(wanted) ? new ShortestPaths(search.nearer) : null;
  }

  /** Returns 0 for a root, and for an object that cannot be reached. */
  public int before(int object) {
    int before = Math.abs(nearer.get(object));
    return before == object ? 0 : before;
  }

  public boolean isStrong(int object) {
    return nearer.get(object) > 0;
  }

  private static final class Search {
    private static final int WINDOW = 128;

    final Ints nearer;
    final Ints queue;

    /** By type: how many slots to follow, if not all. */
    int @Nullable [] slotCounts;

    private final Graph graph;
    private final IntArrayList references = new IntArrayList();
    private boolean followsWeak;
    private int sign = 1;
    private int head;
    private int tail;

    private final long[] shapes = new long[WINDOW];
    private final int[] targets = new int[4 * WINDOW];
    private final int[] sources = new int[4 * WINDOW];
    private int pending;

    /** Keeps the compiler from dropping loads that only warm the cache. */
    @SuppressWarnings("unused")
    private int sink;

    Search(Graph graph, Scratch scratch, boolean followsWeak) {
      this.graph = graph;
      this.followsWeak = followsWeak;
      nearer = scratch.ints(graph.size);
      queue = scratch.ints(graph.size);
    }

    boolean finds(IntArrayList wanted) {
      reachRoots();
      for (int object : wanted.toIntArray()) {
        while (nearer.get(object) == 0) {
          if (head == tail) {
            return false;
          }
          expandSome(Math.min(WINDOW, tail - head));
        }
      }
      return true;
    }

    void run() {
      reachRoots();
      drain();
      followsWeak = true;
      sign = -1;
      references.forEach(this::expand);
      drain();
    }

    private void reachRoots() {
      for (int root = 0; root < graph.rootCount(); root++) {
        reach(graph.root(root), graph.root(root));
      }
      reachPending();
    }

    private void drain() {
      reachPending();
      while (head < tail) {
        expandSome(Math.min(WINDOW, tail - head));
      }
    }

    /** Each loop's loads do not depend on each other, so they wait for memory together. */
    private void expandSome(int count) {
      int sum = 0;
      for (int at = 0; at < count; at++) {
        shapes[at] = graph.shape(queue.get(head + at));
      }
      for (int at = 0; at < count; at++) {
        sum += graph.slot(Graph.firstSlotIn(shapes[at]));
      }
      sink += sum;
      for (int at = 0; at < count; at++) {
        expand(queue.get(head++));
      }
      reachPending();
    }

    private void expand(int object) {
      long shape = graph.shape(object);
      long first = Graph.firstSlotIn(shape);
      int weak = followsWeak ? -1 : graph.weakSlot(Graph.typeIn(shape));
      if (weak >= 0) {
        references.add(object);
      }
      long end =
          first + (slotCounts == null ? Long.MAX_VALUE / 2 : slotCounts[Graph.typeIn(shape)]);
      int target;
      for (long at = first; at < end && (target = graph.slot(at)) >= 0; at++) {
        if (at - first != weak) {
          reach(target, object);
        }
      }
      reach(graph.classObject(Graph.typeIn(shape)), object);
    }

    private void reach(int object, int from) {
      if (pending == targets.length) {
        reachPending();
      }
      targets[pending] = object;
      sources[pending] = from;
      pending += object == 0 ? 0 : 1;
    }

    private void reachPending() {
      int sum = 0;
      for (int at = 0; at < pending; at++) {
        sum += nearer.get(targets[at]);
      }
      sink += sum;
      for (int at = 0; at < pending; at++) {
        if (nearer.get(targets[at]) == 0) {
          nearer.set(targets[at], sign * sources[at]);
          queue.set(tail++, targets[at]);
        }
      }
      pending = 0;
    }
  }
}
