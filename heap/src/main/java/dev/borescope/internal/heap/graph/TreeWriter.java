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
    objects = found.objects;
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
    Histogram histogram = new Histogram(typeCount);
    Workers.run(
        () -> index.write(Section.SUMS, 2 * length + Long.BYTES, out -> sum(out, histogram)),
        () -> {
          index.write(Section.OBJECTS, length, out -> byPosition(objects, out));
          index.write(Section.SPANS, length, out -> byPosition(spans, out));
          renumberDominators();
          index.write(Section.DOMINATORS, length, out -> byPosition(dominators, out));
          index.write(Section.POSITIONS, positionsByObject(dominators));
        });
    index.write(Section.HISTOGRAM, histogram.cells());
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
   * Also counts by type. An outermost object of a type is open until its subtree ends, and then its
   * type retains all that was summed meanwhile.
   */
  private void sum(Output out, Histogram histogram) {
    int[] coveredUntil = new int[histogram.size()];
    int[] open = new int[histogram.size()];
    int height = 0;
    long sum = 0;
    out.putLong(0);
    for (int position = 1; ; position++) {
      out.putLong(sum);
      while (height > 0 && coveredUntil[open[height - 1]] <= position) {
        histogram.addRetained(open[--height], sum);
      }
      if (position == count) {
        return;
      }
      int vertex = vertices.get(position);
      int type = graph.type(objects.get(vertex));
      long shallow = graph.shallow(objects.get(vertex));
      histogram.add(type, 1, shallow);
      if (position >= coveredUntil[type]) {
        coveredUntil[type] = position + spans.get(vertex);
        histogram.addRetained(type, -sum);
        open[height++] = type;
      }
      sum += shallow;
    }
  }
}
