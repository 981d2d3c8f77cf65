package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Tree;

/**
 * Sums by class, level by level, what some of a run of siblings retain. That can be most of the
 * tree, so it reads windows of it into arrays and never looks at the graph. For one thread.
 */
final class GroupOpener {
  private static final int WINDOW = 1 << 10;

  private final Tree tree;
  private final boolean[] openedTypes;
  private final Fold[] open;
  private final int[] ends;
  private int height;

  private final long[] sums = new long[WINDOW + 1];
  private final int[] spans = new int[WINDOW];

  private GroupOpener(Tree tree, Fold parent, int to, boolean[] openedTypes, int depth) {
    this.tree = tree;
    this.openedTypes = openedTypes;
    open = new Fold[depth + 1];
    ends = new int[depth + 1];
    open[0] = parent;
    ends[0] = to;
  }

  /**
   * Returns a row for the siblings' parent, with a child for each opened type.
   *
   * @param depth the most levels, of which the siblings are the first
   */
  static Fold sum(Tree tree, int likeness, int from, int to, boolean[] openedTypes, int depth) {
    Fold parent = new Fold(0, likeness);
    GroupOpener opener = new GroupOpener(tree, parent, to, openedTypes, depth);
    for (int at = from; at < to; ) {
      at = opener.read(at, Math.min(WINDOW, to - at));
    }
    return parent;
  }

  /** Returns the next position, which may be far past the window. */
  private int read(int first, int length) {
    tree.copy(first, length, sums, spans);
    int at = 0;
    while (at < length) {
      at += visit(first + at, at, length);
    }
    return first + at;
  }

  /** Returns how many positions that has dealt with. */
  private int visit(int position, int at, int length) {
    while (position >= ends[height]) {
      height--;
    }
    Fold parent = open[height];
    int type = Tree.typeIn(sums[at]);
    int span = spans[at];
    long before = Tree.bytesIn(sums[at]);
    long shallow = Tree.bytesIn(sums[at + 1]) - before;
    if (type == parent.likeness) {
      parent.nested++;
      parent.nestedBytes += shallow;
      return 1;
    }
    if (height == 0 ? !openedTypes[type] : height + 1 == open.length) {
      return span;
    }
    long retained =
        span <= length - at ? Tree.bytesIn(sums[at + span]) - before : tree.retained(position);
    Fold row = parent.child(type);
    row.add(1, shallow, retained, position, retained);
    if (span > 1) {
      open[++height] = row;
      ends[height] = position + span;
    }
    return 1;
  }
}
