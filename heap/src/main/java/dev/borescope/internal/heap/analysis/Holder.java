package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;

/** Names what keeps one object, for a list that has no room for whole paths. */
final class Holder {
  private Holder() {}

  /** The field or frame on its shortest path that a programmer would look at. */
  static String of(Heap heap, int object) {
    Route route = new Paths(heap, heap.paths).routeTo(object);
    return route.holder() + (route.strong() ? "" : " (weakly)");
  }
}
