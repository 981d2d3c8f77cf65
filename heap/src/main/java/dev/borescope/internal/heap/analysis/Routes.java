package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.ShortestPaths;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the ways from roots that best explain why some objects are kept. */
final class Routes {
  private static final int ROUTES = 3;

  /** A route is left out if the commonest leads to more than this many times its objects. */
  private static final int RARE_ROUTE = 30;

  /** How far up the dominator tree a thread is looked for. It only saves a search. */
  private static final int THREAD_REACH = 64;

  private final Heap heap;
  private final Tree tree;
  private final Map<ShortestPaths, MergedPaths> merged = new HashMap<>();

  Routes(Heap heap) {
    this.heap = heap;
    this.tree = heap.tree;
  }

  /**
   * Returns the commonest routes, at least one.
   *
   * <p>A thread that runs out of memory is most often adding to the leak, and so has the shortest
   * path to it. A field that holds it too is the one to blame.
   */
  List<Route> to(IntArrayList holders) {
    List<Route> shortest = routes(holders, heap.paths);
    if (shortest.get(0).steps().stream().noneMatch(step -> step.field().startsWith("<local"))) {
      return shortest;
    }
    // The one that the thread was making is not in the field yet.
    IntArrayList shared = new IntArrayList(holders);
    shared.removeIf((int holder) -> isOneThreads(holder));
    ShortestPaths lasting =
        2 * shared.size() > holders.size() ? heap.pathsWithoutLocals(shared) : null;
    return lasting == null ? shortest : routes(shared, lasting);
  }

  private boolean isOneThreads(int object) {
    int position = tree.position(object);
    for (int steps = 0; steps < THREAD_REACH && position != Tree.TOP; steps++) {
      position = tree.dominator(position);
      if (position != Tree.TOP && heap.types.get(tree.type(position)).isA("java.lang.Thread")) {
        return true;
      }
    }
    return false;
  }

  private List<Route> routes(IntArrayList holders, ShortestPaths shortest) {
    if (holders.size() == 1) {
      return List.of(new Paths(heap, shortest).routeTo(holders.getInt(0)));
    }
    MergedPaths paths = merged.computeIfAbsent(shortest, key -> new MergedPaths(heap, key));
    paths.restart();
    holders.forEach(paths::add);
    List<Route> routes = paths.routes(ROUTES);
    return routes.stream()
        .filter(route -> route.objects() * RARE_ROUTE >= routes.get(0).objects())
        .toList();
  }
}
