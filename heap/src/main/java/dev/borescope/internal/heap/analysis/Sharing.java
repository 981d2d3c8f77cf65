package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Referrers;
import dev.borescope.internal.heap.graph.ShortestPaths;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Finds the ways to an object besides the shortest. The dominator tree tells which objects have
 * any, so the index of referrers is opened only for those.
 */
final class Sharing {
  /** How far above an object a fork is looked for, and how far above a referrer a cycle. */
  private static final int REACH = 6;

  /** An object with more referrers is a constant or a service, and no one's to let go. */
  private static final int MOST_REFERRERS = 32;

  private final Heap heap;
  private final Tree tree;
  private final Containers containers;
  private final ShortestPaths paths;
  private final boolean followsWeak;

  Sharing(Heap heap, ShortestPaths paths, boolean followsWeak) {
    this.heap = heap;
    this.tree = heap.tree;
    containers = new Containers(heap);
    this.paths = paths;
    this.followsWeak = followsWeak;
  }

  /**
   * The object if several ways meet at it, or else the owner of it at which they do, or else 0. It
   * stops below a collection or a class: what holds those is another matter.
   */
  int fork(int object) {
    int at = object;
    for (int step = 0; step < REACH; step++) {
      int before = paths.before(at);
      if (before == 0 || heap.described(at) != null) {
        return 0;
      }
      if (tree.dominator(tree.position(at)) != tree.position(before)) {
        return at;
      }
      if (containers.isPartType(heap.graph.type(before))
          || heap.graph.type(before) == heap.graph.type(at)) {
        return 0;
      }
      at = before;
    }
    return 0;
  }

  /**
   * The first of the referrers that keep an object too, other than the one on its shortest path.
   */
  IntArrayList otherReferrers(int object) {
    IntArrayList others = new IntArrayList();
    Referrers referrers = heap.referrers();
    int position = tree.position(object);
    for (int at = 0; at < Math.min(referrers.count(object), MOST_REFERRERS); at++) {
      int referrer = referrers.get(object, at);
      int from = tree.position(referrer);
      if (referrer != paths.before(object)
          && paths.isStrong(referrer)
          && (from < position || from >= tree.end(position))
          && (followsWeak || !Labels.isWeak(heap, referrer, Labels.link(heap, referrer, object)))
          && !isReachedThrough(referrer, object)) {
        others.add(referrer);
      }
    }
    return others;
  }

  private boolean isReachedThrough(int referrer, int object) {
    int at = referrer;
    for (int step = 0; step < REACH && at != object && at != 0; step++) {
      at = paths.before(at);
    }
    return at == object;
  }
}
