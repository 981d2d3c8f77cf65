package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** A {@link Suspect} before it is described: some disjoint subtrees of the dominator tree. */
final class Finding {
  static final int NO_PILE = -1;

  final Suspect.Kind kind;

  /** In ascending order. */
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

  void addAll(Finding other) {
    positions.addAll(other.positions);
    positions.unstableSort(null);
    excluded.addAll(other.excluded);
    bytes += other.bytes;
  }

  /** Hands over its subtrees, less what is excluded, in order and with neighbours joined. */
  void forEachRange(Tree tree, Range action) {
    int[] gaps = excluded.toIntArray();
    Arrays.sort(gaps);
    int from = 0;
    int end = 0;
    for (int position : positions.toIntArray()) {
      int found = Arrays.binarySearch(gaps, position + 1);
      if (position != end) {
        action.accept(from, end);
        from = position;
      }
      end = tree.end(position);
      for (int gap = found < 0 ? ~found : found; gap < gaps.length && gaps[gap] < end; gap++) {
        if (gaps[gap] >= from) {
          action.accept(from, gaps[gap]);
          from = tree.end(gaps[gap]);
        }
      }
    }
    action.accept(from, end);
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
