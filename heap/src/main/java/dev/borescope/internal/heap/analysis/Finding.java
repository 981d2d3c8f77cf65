package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** A {@link Suspect} before it is described: some disjoint subtrees of the dominator tree. */
final class Finding {
  static final int NO_PILE = -1;

  final Suspect.Kind kind;
  final IntArrayList positions = new IntArrayList();

  /** Subtrees inside those that count for another finding. */
  final IntArrayList excluded = new IntArrayList();

  long bytes;
  int pileType = NO_PILE;

  /** The start of the description, where the finder knows more than the tree shows. */
  String remark = "";

  Finding(Suspect.Kind kind) {
    this.kind = kind;
  }

  /** Takes the positions from one up to but not including another. */
  interface Range {
    void accept(int from, int to);
  }

  /** Hands over its subtrees, less what is excluded, in order. */
  void forEachRange(Tree tree, Range action) {
    positions.unstableSort(null);
    excluded.unstableSort(null);
    int[] gaps = excluded.toIntArray();
    for (int at = 0; at < positions.size(); at++) {
      int from = positions.getInt(at);
      int end = tree.end(from);
      int found = Arrays.binarySearch(gaps, from + 1);
      for (int gap = found < 0 ? ~found : found; gap < gaps.length && gaps[gap] < end; gap++) {
        if (gaps[gap] >= from) {
          action.accept(from, gaps[gap]);
          from = tree.end(gaps[gap]);
        }
      }
      action.accept(from, end);
    }
  }

  /** Adds subtrees in the order of their positions, leaving out those that are inside another. */
  void addOutermost(Tree tree, IntArrayList candidates) {
    candidates.unstableSort(null);
    int end = 0;
    for (int position : candidates.toIntArray()) {
      if (position != Tree.TOP && position >= end) {
        end = tree.end(position);
        positions.add(position);
        bytes += tree.retained(position);
      }
    }
  }
}
