package dev.borescope.internal.report;

import dev.borescope.internal.recording.StackTree;
import java.util.Arrays;

/**
 * Walks a profile's stacks as a tree of methods: callers first, siblings by name, and frames of one
 * method under one caller merged. Profiles reach millions of nodes and thousands of levels, so the
 * walk neither hashes nor recurses.
 */
final class CallTree {
  /** Receives each node of the merged tree. */
  interface Visitor {
    /** The node is valid only during the call. */
    void visit(Node node);
  }

  private final StackTree stacks;
  private final MethodTable methods;
  private final long[] totals;

  // Only stacks with time are linked. ROOT is nobody's child, so it ends a list.
  private final int[] firstChild;
  private final int[] nextSibling;

  /** Takes over {@code totals}, which starts as each stack's own amount. */
  CallTree(StackTree stacks, MethodTable methods, long[] totals) {
    this.stacks = stacks;
    this.methods = methods;
    this.totals = totals;
    firstChild = new int[stacks.size()];
    nextSibling = new int[stacks.size()];
    for (int stack = stacks.size() - 1; stack > StackTree.ROOT; stack--) {
      if (totals[stack] > 0) {
        int parent = stacks.parent(stack);
        totals[parent] += totals[stack];
        nextSibling[stack] = firstChild[parent];
        firstChild[parent] = stack;
      }
    }
  }

  /** Several threads may walk at once. */
  void walk(Visitor visitor) {
    new Node().visitAll(visitor);
  }

  /** The stacks that are one node of the merged tree, and the state of the walk that reached it. */
  final class Node {
    /**
     * Stacks still to visit, the next on top: the inverted method in the high half, for sorting.
     */
    private long[] pending = new long[1024];

    private int[] pendingDepths = new int[pending.length];

    private int from;
    private int to;
    private int depth;

    int method() {
      return methodOf(pending[from]);
    }

    /** Zero for an outermost frame. */
    int depth() {
      return depth;
    }

    int stackCount() {
      return to - from;
    }

    int stack(int index) {
      return (int) pending[from + index];
    }

    /** The time in one of the stacks and in everything that it calls. */
    long value(int index) {
      return totals[stack(index)];
    }

    private void visitAll(Visitor visitor) {
      to = pushChildren(StackTree.ROOT, 0, 0);
      Arrays.sort(pending, 0, to);
      while (to > 0) {
        from = to - 1;
        depth = pendingDepths[from];
        while (from > 0
            && pendingDepths[from - 1] == depth
            && methodOf(pending[from - 1]) == method()) {
          from--;
        }
        visitor.visit(this);
        to = replaceByChildren();
      }
    }

    private int replaceByChildren() {
      int end = to;
      for (int at = from; at < to; at++) {
        end = pushChildren((int) pending[at], depth + 1, end);
      }
      int top = from;
      for (int at = to; at < end; at++, top++) {
        pending[top] = pending[at];
        pendingDepths[top] = depth + 1;
      }
      if (top - from > 1) {
        Arrays.sort(pending, from, top);
      }
      return top;
    }

    private int pushChildren(int stack, int childDepth, int start) {
      int top = start;
      for (int child = firstChild[stack]; child != StackTree.ROOT; child = nextSibling[child]) {
        if (top == pending.length) {
          pending = Arrays.copyOf(pending, 2 * top);
          pendingDepths = Arrays.copyOf(pendingDepths, 2 * top);
        }
        pending[top] = (long) ~methods.ofFrame(stacks.frameId(child)) << 32 | child;
        pendingDepths[top++] = childDepth;
      }
      return top;
    }
  }

  private static int methodOf(long entry) {
    return ~(int) (entry >> 32);
  }
}
