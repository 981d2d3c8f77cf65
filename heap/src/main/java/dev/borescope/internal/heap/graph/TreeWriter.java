package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.store.IndexWriter;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Section;
import dev.borescope.internal.heap.store.Workers;

/** Lays the result of {@link Dominators} out as a {@link Tree}. */
final class TreeWriter {
  private final Graph graph;
  private final int count;
  private final Ints objects;
  private final Ints dominators;

  // The first two are by vertex, and the third is by position.
  private final Ints spans;
  private final Ints positions;
  private final Ints vertices;

  TreeWriter(Graph graph, Dominators found, Scratch scratch) {
    this.graph = graph;
    count = found.count;
    objects = Ints.in(found.objects());
    dominators = found.parents;
    spans = scratch.ints(graph.size);
    positions = scratch.ints(graph.size);
    vertices = scratch.ints(graph.size);
  }

  void write(IndexWriter index, int typeCount) {
    measure();
    place();
    invert();
    long length = (long) count * Integer.BYTES;
    Summer summer = new Summer(typeCount);
    Workers.run(
        () -> index.write(Section.SUMS, 2 * length + Long.BYTES, summer::write),
        () -> {
          index.write(Section.OBJECTS, length, out -> byPosition(objects, out));
          index.write(Section.SPANS, length, out -> byPosition(spans, out));
          renumberDominators();
          index.write(Section.DOMINATORS, length, out -> byPosition(dominators, out));
          index.write(Section.POSITIONS, positionsByObject(dominators));
        });
    index.write(Section.HISTOGRAM, summer.histogram.cells());
  }

  /** A dominator has a lower vertex than all that it dominates, so one sweep does each job. */
  private void measure() {
    for (int vertex = count - 1; vertex > 0; vertex--) {
      int span = spans.get(vertex) + 1;
      spans.set(vertex, span);
      spans.set(dominators.get(vertex), spans.get(dominators.get(vertex)) + span);
    }
    spans.set(0, count);
  }

  private void place() {
    Ints nextChild = vertices;
    nextChild.set(0, 1);
    for (int vertex = 1; vertex < count; vertex++) {
      int position = nextChild.get(dominators.get(vertex));
      nextChild.set(dominators.get(vertex), position + spans.get(vertex));
      positions.set(vertex, position);
      nextChild.set(vertex, position + 1);
    }
  }

  private void invert() {
    for (int vertex = 0; vertex < count; vertex++) {
      vertices.set(positions.get(vertex), vertex);
    }
  }

  private void renumberDominators() {
    for (int vertex = 0; vertex < count; vertex++) {
      dominators.set(vertex, positions.get(dominators.get(vertex)));
    }
  }

  private Ints positionsByObject(Ints unused) {
    unused.clear();
    for (int vertex = 0; vertex < count; vertex++) {
      unused.set(objects.get(vertex), positions.get(vertex));
    }
    return unused;
  }

  private void byPosition(Ints byVertex, Output out) {
    for (int position = 0; position < count; position++) {
      out.putInt(byVertex.get(vertices.get(position)));
    }
  }

  /**
   * Writes the sums, and counts by type. An outermost object of a type is open until its subtree
   * ends, and then its type retains all that was summed meanwhile.
   */
  private final class Summer {
    private static final int BLOCK = 1 << 10;

    final Histogram histogram;
    private final int[] coveredUntil;
    private final int[] open;
    private final int[] types = new int[BLOCK];
    private final long[] sizes = new long[BLOCK];
    private int height;
    private long sum;

    Summer(int typeCount) {
      histogram = new Histogram(typeCount);
      coveredUntil = new int[typeCount];
      open = new int[typeCount];
    }

    void write(Output out) {
      out.putLong(0);
      for (int from = 1; from < count; from += BLOCK) {
        fetch(from, Math.min(BLOCK, count - from));
        add(from, Math.min(BLOCK, count - from), out);
      }
      close(count);
      out.putLong(Tree.sum(0, sum));
    }

    /** In a loop of their own, these loads wait for memory together. */
    private void fetch(int from, int length) {
      for (int at = 0; at < length; at++) {
        types[at] = objects.get(vertices.get(from + at));
      }
      for (int at = 0; at < length; at++) {
        sizes[at] = graph.shallow(types[at]);
        types[at] = graph.type(types[at]);
      }
    }

    private void add(int from, int length, Output out) {
      for (int at = 0; at < length; at++) {
        int position = from + at;
        int type = types[at];
        close(position);
        out.putLong(Tree.sum(type, sum));
        histogram.add(type, 1, sizes[at]);
        if (position >= coveredUntil[type]) {
          coveredUntil[type] = position + spans.get(vertices.get(position));
          histogram.addRetained(type, -sum);
          open[height++] = type;
        }
        sum += sizes[at];
      }
    }

    private void close(int position) {
      while (height > 0 && coveredUntil[open[height - 1]] <= position) {
        histogram.addRetained(open[--height], sum);
      }
    }
  }
}
