package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.model.BadInputException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds immediate dominators by the semi-NCA method, with no recursion, in three ints for each
 * object and one for each reference that {@link DepthFirst} notes. What is written in order goes to
 * files.
 *
 * <p>The search for ancestors uses jump pointers: a plain walk is quadratic on a long list whose
 * elements are also in an array.
 */
final class Dominators {
  private static final int MAX_NOTED = 2_000_000_000;
  private static final int WINDOW = 64;
  private static final int LEVELS_AHEAD = 3;

  private final Graph graph;
  private final Scratch scratch;
  private final Progress progress;

  /** By vertex: the parent in the search, and in the end the immediate dominator. */
  final Ints parents;

  int count;

  private @Nullable Mapped objects;
  private @Nullable Mapped noted;

  Dominators(Graph graph, Scratch scratch, Progress progress) {
    this.graph = graph;
    this.scratch = scratch;
    this.progress = progress;
    parents = scratch.ints(graph.size);
  }

  /** The first step, which needs few arrays. */
  void search() {
    objects = scratch.written(this::search);
  }

  private void search(Output visited) {
    noted =
        scratch.written(
            out -> count = new DepthFirst(graph, visited, parents, out, scratch, progress).run());
  }

  /** Ints, by vertex. */
  Mapped objects() {
    return Objects.requireNonNull(objects);
  }

  /** The second step. */
  void find() {
    Mapped noted = Objects.requireNonNull(this.noted);
    if (noted.size() / Long.BYTES > MAX_NOTED) {
      throw new BadInputException(
          "the dump has over "
              + MAX_NOTED
              + " references to shared objects; that is Borescope's limit");
    }
    Ints[] spare = scratch.several(2, graph.size);
    int total = (int) (noted.size() / Long.BYTES);
    Ints sources = byTarget(noted, total, spare[0], spare[1]);
    Mapped semis = scratch.written(out -> new Semis(sources, total, out, spare[0], spare[1]).run());
    findAncestors(semis, spare[0], spare[1]);
    scratch.release(spare);
    scratch.release(sources);
  }

  private void report(int stage, int done) {
    if ((done & Progress.INTERVAL_MASK) == 0) {
      progress.report("finding what retains what", (long) stage * count + done, 2L * count);
    }
  }

  /**
   * Sorts the sources by counting. Each target's are reversed, so {@link Semis} meets them from the
   * top of a long path down, which keeps its searches short.
   *
   * @param cursors zeros, to work in by object
   * @param starts gets where each vertex's sources start
   */
  private Ints byTarget(Mapped noted, int total, Ints cursors, Ints starts) {
    noted.forEachIntBlock(
        0,
        2L * total,
        (pairs, length) -> {
          for (int at = 1; at < length; at += 2) {
            cursors.set(pairs[at], cursors.get(pairs[at]) + 1);
          }
        });
    Mapped objects = objects();
    for (int vertex = 1, sum = 0; vertex < count; vertex++) {
      int object = objects.intAt(vertex);
      starts.set(vertex, sum);
      sum += cursors.get(object);
      cursors.set(object, sum);
    }
    // At the usual length, one that the search for paths has released will do.
    Ints sources = scratch.ints(Math.max(total, graph.size));
    noted.forEachIntBlock(
        0,
        2L * total,
        (pairs, length) -> {
          for (int at = 1; at < length; at += 2) {
            int place = cursors.get(pairs[at]) - 1;
            cursors.set(pairs[at], place);
            pairs[at] = place;
          }
          for (int at = 1; at < length; at += 2) {
            sources.set(pairs[at], pairs[at - 1]);
          }
        });
    return sources;
  }

  /** A vertex's dominator is its parent's nearest one that is not after its semidominator. */
  private void findAncestors(Mapped semis, Ints depths, Ints jumps) {
    depths.set(0, 0);
    jumps.set(0, 0);
    for (int vertex = 1; vertex < count; vertex++) {
      findAncestor(vertex, semis.intAt(count - 1L - vertex), depths, jumps);
    }
  }

  private void findAncestor(int vertex, int semi, Ints depths, Ints jumps) {
    report(1, vertex);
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
    jumps.set(
        vertex, depth - depths.get(far) == depths.get(far) - depths.get(farther) ? farther : above);
  }

  /**
   * Finds semidominators, last vertex first, in a forest whose paths are halved as they are used.
   */
  private final class Semis {
    private final Ints sources;

    /** Gets them in the order that they are found in. */
    private final Output semis;

    private final Ints ancestors;

    /**
     * Where a vertex's sources start; once it is done, the least semi on the way to its ancestor.
     */
    private final Ints labels;

    private final int[] window = new int[WINDOW];
    private int unread;

    /** Keeps the compiler from dropping loads that only warm the cache. */
    @SuppressWarnings("unused")
    private int sink;

    Semis(Ints sources, int total, Output semis, Ints ancestors, Ints starts) {
      this.sources = sources;
      this.semis = semis;
      this.ancestors = ancestors;
      this.labels = starts;
      this.unread = total;
    }

    void run() {
      for (int vertex = count - 1; vertex > 0; vertex--) {
        finish(vertex);
      }
    }

    private void finish(int vertex) {
      report(0, count - vertex);
      int parent = parents.get(vertex);
      int semi = parent;
      for (int start = labels.get(vertex); unread > start; ) {
        if (unread % WINDOW == 0) {
          readAhead(vertex);
        }
        semi = Math.min(semi, least(sources.get(--unread), vertex));
      }
      semis.putInt(semi);
      labels.set(vertex, semi);
      ancestors.set(vertex, parent);
    }

    /**
     * Takes the first steps of the next searches together, so that they wait for memory together.
     */
    private void readAhead(int current) {
      int sum = 0;
      for (int at = 0; at < WINDOW; at++) {
        window[at] = sources.get(unread - 1 - at);
      }
      for (int level = 0; level < LEVELS_AHEAD; level++) {
        for (int at = 0; at < WINDOW; at++) {
          // The maximum needs no branch. What is not done yet has no ancestor.
          int vertex = Math.max(current, window[at]);
          sum += labels.get(vertex);
          window[at] = ancestors.get(vertex) & (current - vertex) >> 31;
        }
      }
      sink += sum;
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
