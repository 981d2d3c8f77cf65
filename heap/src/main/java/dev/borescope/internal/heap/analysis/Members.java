package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Lists one by one the objects that {@link Folding} folds into a group. */
public final class Members {
  private record Member(int position, long retained) {}

  private static final Comparator<Member> SMALLEST_FIRST =
      Comparator.comparingLong(Member::retained).thenComparingInt(member -> -member.position);

  private Members() {}

  /**
   * Returns the row of an object, whose children are the largest objects of a class under it.
   *
   * @param object 0 for the whole heap
   * @param isAtAnyDepth false for its children alone. No member is under another in either case.
   */
  public static Branch of(
      Heap heap, int object, String className, boolean isAtAnyDepth, int limit) {
    Tree tree = heap.tree;
    boolean[] wanted = Selection.types(heap, className);
    int start = Folding.positionOf(heap, object);
    Branch top = Folding.row(heap, start);
    PriorityQueue<Member> largest = new PriorityQueue<>(SMALLEST_FIRST);
    long least = -1;
    long count = 0;
    long bytes = 0;
    for (int at = start + 1, end = tree.end(start); at < end; ) {
      int type = tree.type(at);
      if (wanted[type]) {
        long retained = tree.retained(at);
        count++;
        bytes += retained;
        if (retained > least) {
          largest.add(new Member(at, retained));
          if (largest.size() > limit) {
            least = largest.remove().retained;
          }
        }
      }
      at = !wanted[type] && isAtAnyDepth ? at + 1 : tree.end(at);
    }
    List<Branch> rows = new ArrayList<>();
    for (Member member : largest.stream().sorted(SMALLEST_FIRST.reversed()).toList()) {
      rows.add(Folding.row(heap, member.position));
      bytes -= member.retained;
    }
    return new Branch(
        "",
        top.className(),
        top.name(),
        top.id(),
        null,
        1,
        0,
        tree.shallow(start),
        top.retainedBytes(),
        rows,
        count - rows.size(),
        bytes);
  }
}
