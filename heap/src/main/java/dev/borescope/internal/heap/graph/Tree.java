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

  private static final int LEAST_BLOCK = 64;
  private static final int BLOCK = 1 << 12;

  private final Mapped positions;
  private final Mapped objects;
  private final Mapped spans;
  private final Mapped dominators;
  private final Mapped sums;

  Tree(Index index) {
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
    return Graph.typeIn(sums.longAt(position));
  }

  /** The position after its subtree, which is its next sibling's if it has one. */
  public int end(int position) {
    return position + spans.intAt(position);
  }

  public int dominator(int position) {
    return dominators.intAt(position);
  }

  public long shallow(int position) {
    return bytesBefore(position + 1) - bytesBefore(position);
  }

  public long retained(int position) {
    return bytesBefore(end(position)) - bytesBefore(position);
  }

  /** Adds the objects in a range of positions to a histogram of types. */
  public void count(int from, int to, Histogram histogram) {
    if (to - from < LEAST_BLOCK) {
      for (int position = from; position < to; position++) {
        histogram.add(type(position), 1, shallow(position));
      }
      return;
    }
    long[] block = new long[Math.min(BLOCK, to - from) + 1];
    for (int at = from; at < to; at += BLOCK) {
      int length = Math.min(BLOCK, to - at);
      sums.copy(at, block, length + 1);
      count(block, length, histogram);
    }
  }

  /** Reads so many spans, and one more sum. */
  public void copy(int from, int length, long[] sumsCopy, int[] spansCopy) {
    sums.copy(from, sumsCopy, length + 1);
    spans.copy(from, spansCopy, length);
  }

  /** Packs an entry of the sums as a shape is packed, which leaves room for 8 TB. */
  static long sum(int type, long bytesBefore) {
    return Graph.shape(type, bytesBefore / Graph.WORD);
  }

  public static int typeIn(long sum) {
    return Graph.typeIn(sum);
  }

  /** Those of all objects before it. */
  public static long bytesIn(long sum) {
    return Graph.firstSlotIn(sum) * Graph.WORD;
  }

  private long bytesBefore(int position) {
    return bytesIn(sums.longAt(position));
  }

  private static void count(long[] block, int length, Histogram histogram) {
    for (int at = 0; at < length; at++) {
      histogram.add(Graph.typeIn(block[at]), 1, bytesIn(block[at + 1]) - bytesIn(block[at]));
    }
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
