package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Section;

/**
 * The dominator tree of the reachable objects, in preorder. A subtree is a range of positions, so
 * what an object retains is a difference of two sums, and a question about it is a linear scan.
 */
public final class Tree {
  /** The position above all roots. It is also that of every object that cannot be reached. */
  public static final int TOP = 0;

  private final Graph graph;
  private final Mapped positions;
  private final Mapped objects;
  private final Mapped spans;
  private final Mapped dominators;
  private final Mapped sums;

  Tree(Index index, Graph graph) {
    this.graph = graph;
    positions = index.get(Section.POSITIONS);
    objects = index.get(Section.OBJECTS);
    spans = index.get(Section.SPANS);
    dominators = index.get(Section.DOMINATORS);
    sums = index.get(Section.SUMS);
  }

  public int position(int object) {
    return positions.intAt(object);
  }

  public int object(int position) {
    return objects.intAt(position);
  }

  public int type(int position) {
    return graph.type(object(position));
  }

  /** The position after its subtree, which is its next sibling's if it has one. */
  public int end(int position) {
    return position + spans.intAt(position);
  }

  public int dominator(int position) {
    return dominators.intAt(position);
  }

  public long shallow(int position) {
    return sums.longAt(position + 1L) - sums.longAt(position);
  }

  public long retained(int position) {
    return sums.longAt(end(position)) - sums.longAt(position);
  }

  /**
   * Sums the objects below a position by group. A group retains what its outermost members do.
   *
   * @param groupOfType from 0 to {@code groups}
   */
  public Histogram histogram(int top, int[] groupOfType, int groups) {
    Histogram histogram = new Histogram(groups);
    int[] coveredUntil = new int[groups];
    int end = end(top);
    for (int position = top + 1; position < end; position++) {
      add(position, groupOfType[type(position)], histogram, coveredUntil);
    }
    return histogram;
  }

  private void add(int position, int group, Histogram histogram, int[] coveredUntil) {
    histogram.add(group, 1, shallow(position));
    if (position >= coveredUntil[group]) {
      coveredUntil[group] = end(position);
      histogram.addRetained(group, retained(position));
    }
  }
}
