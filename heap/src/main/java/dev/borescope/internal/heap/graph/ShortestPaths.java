package dev.borescope.internal.heap.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Scratch;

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

  /** Returns 0 for a root, and for an object that cannot be reached. */
  public int before(int object) {
    int before = Math.abs(nearer.get(object));
    return before == object ? 0 : before;
  }

  public boolean isStrong(int object) {
    return nearer.get(object) > 0;
  }

  private static final class Search {
    final Ints nearer;
    final Ints queue;
    private final Graph graph;
    private final IntArrayList references = new IntArrayList();
    private boolean followsWeak;
    private int sign = 1;
    private int head;
    private int tail;

    Search(Graph graph, Scratch scratch, boolean followsWeak) {
      this.graph = graph;
      this.followsWeak = followsWeak;
      nearer = scratch.ints(graph.size);
      queue = scratch.ints(graph.size);
    }

    void run() {
      for (int root = 0; root < graph.rootCount(); root++) {
        reach(graph.root(root), graph.root(root));
      }
      drain();
      followsWeak = true;
      sign = -1;
      references.forEach(this::expand);
      drain();
    }

    private void drain() {
      while (head < tail) {
        expand(queue.get(head++));
      }
    }

    private void expand(int object) {
      long shape = graph.shape(object);
      long first = Graph.firstSlotIn(shape);
      int weak = followsWeak ? -1 : graph.weakSlot(Graph.typeIn(shape));
      if (weak >= 0) {
        references.add(object);
      }
      int target;
      for (long at = first; (target = graph.slot(at)) >= 0; at++) {
        if (at - first != weak) {
          reach(target, object);
        }
      }
      reach(graph.classObject(Graph.typeIn(shape)), object);
    }

    private void reach(int object, int from) {
      if (object != 0 && nearer.get(object) == 0) {
        nearer.set(object, sign * from);
        queue.set(tail++, object);
      }
    }
  }
}
