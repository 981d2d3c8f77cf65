package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Scratch;
import java.util.function.IntConsumer;

/**
 * Finds roots for a dump that is cut off. Its own may be lost, and so may the holder of any object,
 * so what cannot be reached is not garbage.
 */
final class Orphans {
  private static final int REFERENCED = 1;
  private static final int REACHED = 2;

  private final Graph graph;
  private final Ints marks;
  private final Ints stack;

  private Orphans(Graph graph, Scratch scratch) {
    this.graph = graph;
    marks = scratch.ints(graph.size);
    stack = scratch.ints(graph.size);
  }

  /** Writes the graph's roots, then the objects that nothing refers to, then one of each cycle. */
  static void writeRoots(Graph graph, Scratch scratch, Output out) {
    Orphans orphans = new Orphans(graph, scratch);
    for (int object = 1; object < graph.size; object++) {
      orphans.forEachTarget(object, target -> orphans.marks.set(target, REFERENCED));
    }
    for (int root = 0; root < graph.rootCount(); root++) {
      orphans.addRoot(graph.root(root), out);
    }
    for (int mark = 0; mark < REACHED; mark++) {
      for (int object = 1; object < graph.size; object++) {
        if (orphans.marks.get(object) == mark) {
          orphans.addRoot(object, out);
        }
      }
    }
    scratch.release(orphans.marks, orphans.stack);
  }

  /** The stack's first element is its height. */
  private void addRoot(int root, Output out) {
    out.putInt(root);
    reach(root);
    for (int height; (height = stack.get(0)) > 0; ) {
      stack.set(0, height - 1);
      forEachTarget(stack.get(height), this::reach);
    }
  }

  private void reach(int object) {
    if (object != 0 && marks.get(object) != REACHED) {
      marks.set(object, REACHED);
      stack.set(0, stack.get(0) + 1);
      stack.set(stack.get(0), object);
    }
  }

  private void forEachTarget(int object, IntConsumer action) {
    action.accept(graph.classObject(graph.type(object)));
    for (long at = graph.firstSlot(object); graph.slot(at) >= 0; at++) {
      action.accept(graph.slot(at));
    }
  }
}
