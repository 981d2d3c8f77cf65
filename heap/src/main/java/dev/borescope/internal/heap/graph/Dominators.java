package dev.borescope.internal.heap.graph;

import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;

/**
 * Finds immediate dominators by the semi-NCA method, in five ints for each object and with no
 * recursion. Objects become vertices, numbered in depth-first order; vertex 0 is above all roots.
 *
 * <p>No reverse graph is built. Most objects have one referrer, which the search finds as their
 * parent, so only the other references are noted, in a list for each target. The ancestor search
 * uses jump pointers: a plain walk is quadratic on a long list whose elements are also in an array.
 */
final class Dominators {
  /** References to a root decide nothing, so it keeps this in place of its vertex. */
  private static final int ROOT = -1;

  private static final long MAX_NOTED = 0xFFFF_FFFFL;

  private final Graph graph;
  private final Scratch scratch;
  private final Progress progress;

  /** By vertex. */
  final Ints objects;

  /** By vertex: the parent in the search, and in the end the immediate dominator. */
  final Ints parents;

  int count = 1;
  private long noted;

  Dominators(Graph graph, Scratch scratch, Progress progress) {
    this.graph = graph;
    this.scratch = scratch;
    this.progress = progress;
    objects = scratch.ints(graph.size);
    parents = scratch.ints(graph.size);
  }

  void find() {
    Ints first = scratch.ints(graph.size);
    Ints second = scratch.ints(graph.size);
    Ints lists = scratch.ints(graph.size);
    Mapped references = scratch.written(out -> new Search(first, second, lists, out).run());
    Ints semis = first;
    new Semis(references, semis, second, lists).run();
    findAncestors(semis, second, lists);
    scratch.release(first, second, lists);
  }

  private void report(int stage, int done, int total) {
    if ((done & Progress.INTERVAL_MASK) == 0) {
      progress.report("finding what retains what", (long) stage * total + done, 3L * total);
    }
  }

  /** A vertex's dominator is its parent's nearest one that is not after its semidominator. */
  private void findAncestors(Ints semis, Ints depths, Ints jumps) {
    depths.set(0, 0);
    jumps.set(0, 0);
    for (int vertex = 1; vertex < count; vertex++) {
      findAncestor(vertex, semis.get(vertex), depths, jumps);
    }
  }

  private void findAncestor(int vertex, int semi, Ints depths, Ints jumps) {
    report(2, vertex, count);
    int above = parents.get(vertex);
    while (above > semi) {
      int far = jumps.get(above);
      above = far > semi ? far : parents.get(above);
    }
    parents.set(vertex, above);
    int depth = depths.get(above);
    int far = jumps.get(above);
    int farther = jumps.get(far);
    depths.set(vertex, depth + 1);
    jumps.set(vertex, depth - depths.get(far) == depths.get(far) - depths.get(farther) ? farther : above);
  }

  /** The depth-first search. Its stack is the chain of parents, with a cursor for each. */
  private final class Search {
    private final Ints vertices;
    private final Ints cursors;
    private final Ints lists;
    private final Output references;

    Search(Ints vertices, Ints cursors, Ints lists, Output references) {
      this.vertices = vertices;
      this.cursors = cursors;
      this.lists = lists;
      this.references = references;
    }

    void run() {
      // A list ends at entry 0.
      references.putLong(0);
      for (int root = 0; root < graph.rootCount(); root++) {
        vertices.set(graph.root(root), ROOT);
      }
      for (int root = 0; root < graph.rootCount(); root++) {
        for (int vertex = add(graph.root(root), 0); vertex != 0; ) {
          vertex = advance(vertex);
        }
      }
    }

    /** Follows references until one leads to a new vertex. Returns that, or else the parent. */
    private int advance(int vertex) {
      long shape = graph.shape(objects.get(vertex));
      long first = Graph.firstSlotIn(shape);
      // Cursor 0 is the class, and cursor n the slot before n.
      for (long cursor = Integer.toUnsignedLong(cursors.get(vertex)); ; cursor++) {
        int target = cursor == 0 ? graph.classObject(Graph.typeIn(shape)) : graph.slot(first + cursor - 1);
        if (target < 0) {
          return parents.get(vertex);
        }
        int known = target == 0 ? ROOT : vertices.get(target);
        if (known == 0) {
          cursors.set(vertex, (int) cursor + 1);
          vertices.set(target, count);
          return add(target, vertex);
        }
        if (known != ROOT) {
          note(vertex, known);
        }
      }
    }

    private int add(int object, int parent) {
      report(0, count, graph.size);
      objects.set(count, object);
      parents.set(count, parent);
      return count++;
    }

    private void note(int from, int to) {
      if (++noted > MAX_NOTED) {
        throw new BadInputException(
            "the dump has over " + MAX_NOTED + " references; that is Borescope's limit");
      }
      references.putInt(from);
      references.putInt(lists.get(to));
      lists.set(to, (int) noted);
    }
  }

  /** Finds semidominators, last vertex first, in a forest whose paths are halved as they are used. */
  private final class Semis {
    private final Mapped references;
    private final Ints semis;
    private final Ints ancestors;

    /** The head of a vertex's list; once it is done, the least semi on the way to its ancestor. */
    private final Ints labels;

    Semis(Mapped references, Ints semis, Ints ancestors, Ints lists) {
      this.references = references;
      this.semis = semis;
      this.ancestors = ancestors;
      this.labels = lists;
    }

    void run() {
      for (int vertex = count - 1; vertex > 0; vertex--) {
        finish(vertex);
      }
    }

    private void finish(int vertex) {
      report(1, count - vertex, count);
      int parent = parents.get(vertex);
      int semi = parent;
      for (int entry = labels.get(vertex); entry != 0 && semi > 0; ) {
        long pair = references.longAt(Integer.toUnsignedLong(entry));
        semi = Math.min(semi, least((int) pair, vertex));
        entry = (int) (pair >>> Integer.SIZE);
      }
      semis.set(vertex, semi);
      labels.set(vertex, semi);
      ancestors.set(vertex, parent);
    }

    /** The least semi on the path up from a vertex through those that are done. */
    private int least(int from, int current) {
      int least = from;
      for (int vertex = from; vertex > current; ) {
        int label = labels.get(vertex);
        int above = ancestors.get(vertex);
        if (above > current) {
          label = Math.min(label, labels.get(above));
          above = ancestors.get(above);
          labels.set(vertex, label);
          ancestors.set(vertex, above);
        }
        least = Math.min(least, label);
        vertex = above;
      }
      return least;
    }
  }
}
