package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.ShortestPaths;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shortest paths from roots to one object. */
public final class Paths {
  /** A longer path keeps half as many at each end. */
  private static final int MOST_STEPS = 40;

  /** An object may have millions of referrers, and each path may be millions long. */
  private static final long SEARCH_BUDGET = 5_000_000;

  /**
   * The answer for an object or a class.
   *
   * @param target null for a class
   * @param weaklyHeld how many of the objects were left out, as no strong path leads to them
   * @param shared how many of a class's objects are on more than one route
   * @param moreRoutes how many were found and are not listed
   */
  public record Result(
      @Nullable Item target,
      long objects,
      long weaklyHeld,
      long shared,
      List<Route> routes,
      long moreRoutes) {}

  private final Heap heap;
  private final ShortestPaths paths;
  private long budget = SEARCH_BUDGET;

  Paths(Heap heap, ShortestPaths paths) {
    this.heap = heap;
    this.paths = paths;
  }

  /**
   * Gives the shortest path, then the shortest through each other referrer of the object, or of the
   * owner that it is shared with.
   */
  public static Result toObject(Heap heap, int object, boolean followsWeak, int limit) {
    Item item = Item.of(heap, object);
    if (!heap.isReachable(object)) {
      return new Result(item, 0, 0, 0, List.of(), 0);
    }
    Paths finder = new Paths(heap, followsWeak ? heap.pathsThroughWeakReferences() : heap.paths);
    if (!finder.paths.isStrong(object)) {
      return new Result(item, 1, 1, 0, List.of(), 0);
    }
    List<IntArrayList> chains = new ArrayList<>(List.of(finder.chain(object)));
    long untried = 0;
    for (int referrer : heap.referrers().of(object).toIntArray()) {
      boolean isOpen =
          referrer != finder.paths.before(object)
              && finder.paths.isStrong(referrer)
              && (followsWeak
                  || !Labels.isWeak(heap, referrer, Labels.link(heap, referrer, object)));
      if (isOpen && finder.budget < 0) {
        untried++;
      } else if (isOpen) {
        IntArrayList chain = finder.chain(referrer);
        if (!chain.contains(object)) {
          chain.add(object);
          chains.add(chain);
        }
      }
    }
    Sharing sharing = new Sharing(heap, finder.paths, followsWeak);
    int fork = sharing.fork(object);
    if (fork != 0 && fork != object) {
      IntArrayList shortest = chains.get(0);
      for (int referrer : sharing.otherReferrers(fork).toIntArray()) {
        IntArrayList chain = finder.chain(referrer);
        chain.addAll(shortest.subList(shortest.indexOf(fork), shortest.size()));
        chains.add(chain);
      }
    }
    chains.sort(Comparator.comparingInt(IntArrayList::size));
    List<Route> routes = chains.stream().limit(limit).map(finder::route).toList();
    return new Result(item, 1, 0, 0, routes, chains.size() - routes.size() + untried);
  }

  /**
   * Merges the paths to all instances of the classes with a name, through each of their holders.
   */
  public static Result toClass(Heap heap, String name, boolean followsWeak, int limit) {
    boolean[] wanted = Selection.types(heap, name);
    ShortestPaths paths = followsWeak ? heap.pathsThroughWeakReferences() : heap.paths;
    MergedPaths merged = new MergedPaths(heap, paths);
    Sharing sharing = new Sharing(heap, paths, followsWeak);
    long[] weaklyHeld = {0};
    long[] shared = {0};
    heap.forEachReachable(
        wanted,
        object -> {
          if (paths.isStrong(object)) {
            int fork = sharing.fork(object);
            if (fork == 0) {
              merged.add(object);
            } else if (merged.add(object, fork, sharing.otherReferrers(fork)) > 1) {
              shared[0]++;
            }
          } else {
            weaklyHeld[0]++;
          }
        });
    List<Route> routes = merged.routes(limit);
    return new Result(
        null,
        merged.objects() + weaklyHeld[0],
        weaklyHeld[0],
        shared[0],
        routes,
        (long) merged.routeCount() - routes.size());
  }

  /** The field or frame on an object's shortest path that a programmer would look at. */
  static String holder(Heap heap, int object) {
    return new Paths(heap, heap.paths).routeTo(object).holder();
  }

  /** The same for a list that has no room for whole paths, so it says if the path is weak. */
  static String holderAndStrength(Heap heap, int object) {
    Route route = new Paths(heap, heap.paths).routeTo(object);
    return route.holder() + (route.strong() ? "" : " (weakly)");
  }

  Route routeTo(int object) {
    return route(chain(object));
  }

  /** By the shortest path to the first of some objects, each of which refers to the next. */
  Route routeAlong(IntArrayList objects) {
    IntArrayList chain = chain(objects.getInt(0));
    chain.addAll(objects.subList(1, objects.size()));
    return route(chain);
  }

  /** From the root down. */
  private IntArrayList chain(int object) {
    IntArrayList chain = new IntArrayList();
    for (int at = object; at != 0; at = paths.before(at)) {
      chain.add(at);
    }
    IntArrays.reverse(chain.elements(), 0, chain.size());
    budget -= chain.size() + MOST_STEPS;
    return chain;
  }

  private Route route(IntArrayList chain) {
    // Where each run of like steps ends.
    IntArrayList ends = IntArrayList.of(0);
    boolean isStrong = true;
    long previous = -1;
    for (int at = 1; at < chain.size(); at++) {
      int owner = chain.getInt(at - 1);
      int link = Labels.link(heap, owner, chain.getInt(at));
      isStrong &= !Labels.isWeak(heap, owner, link);
      int likeness = Labels.likeness(heap, chain.getInt(at));
      long key = likeness == Labels.likeness(heap, owner) ? Labels.childKey(0, link, likeness) : -1;
      if (key >= 0 && key == previous) {
        ends.popInt();
      }
      ends.add(at);
      previous = key;
    }
    if (ends.size() > MOST_STEPS) {
      ends.removeElements(MOST_STEPS / 2, ends.size() - MOST_STEPS / 2);
    }
    List<Route.Step> steps = new ArrayList<>();
    for (int run = 0; run < ends.size(); run++) {
      int at = ends.getInt(run);
      int object = chain.getInt(at);
      int owner = at == 0 ? 0 : chain.getInt(at - 1);
      steps.add(
          new Route.Step(
              at == 0 ? "" : Labels.reference(heap, owner, object),
              heap.type(object).name,
              Labels.name(heap, object),
              Labels.id(heap, object),
              at > 0 && Labels.isWeak(heap, owner, Labels.link(heap, owner, object)),
              at == 0 ? 0 : at - ends.getInt(run - 1) - 1));
    }
    return Route.of(
        Labels.rootKind(heap, chain.getInt(0)), 1, isStrong, steps, heap.opening.ownership());
  }
}
