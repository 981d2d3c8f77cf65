package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Referrers;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the field or the local variable in which the application keeps some objects. */
final class Places {
  /** From a queue to its executor, to a wrapper of that, to the application's object. */
  private static final int OWNER_REACH = 3;

  private static final int MOST_REFERRERS = 1 << 8;
  private static final int PATH_REACH = 32;

  /**
   * Where some objects are.
   *
   * @param name the field or local variable
   * @param through the field that has them directly, if that is another
   * @param under the field before, if the named one is in an object of which there are others
   */
  record Place(
      String name,
      @Nullable String through,
      @Nullable String under,
      List<Route> routes,
      int routed) {
    /** Such as "in Shop.carts". */
    String phrase() {
      long reached = 0;
      for (Route route : routes) {
        reached += route.holder().equals(routes.get(0).holder()) ? route.objects() : 0;
      }
      return (reached == routed ? "in " : 2 * reached > routed ? "most in " : "some in ")
          + name
          + (through == null ? "" : " (through " + through + ")")
          + (under == null ? "" : " (under " + under + ")");
    }
  }

  private final Heap heap;
  private final Routes routes;
  private final Containers containers;
  private final LiveThreads threads;

  Places(Heap heap, Containers containers, LiveThreads threads) {
    this.heap = heap;
    this.containers = containers;
    this.threads = threads;
    routes = new Routes(heap);
  }

  Place of(int object) {
    return of(IntArrayList.of(object));
  }

  Place of(IntArrayList objects) {
    IntArrayList sample = Finding.spread(objects, Finding.SAMPLE);
    int first = sample.getInt(0);
    List<Route> found = routes.to(sample);
    if (sample.size() == 1 && isOnlyThroughThread(found.get(0))) {
      Route owned = fromApplication(first);
      found = owned == null ? found : List.of(owned);
    }
    Route route = found.get(0);
    String name = route.holder();
    if (name.startsWith("a local variable") && sample.size() == 1) {
      name = local(route, name);
    } else if (Ownership.isJdk(name)) {
      int key = threadLocal(first);
      name = key == 0 ? name : "the thread-local " + Paths.holder(heap, key);
    }
    String direct = lastField(route);
    boolean isNews = direct != null && !direct.equals(name) && !isInPart(first);
    return new Place(name, isNews ? direct : null, under(route, name), found, sample.size());
  }

  /** Whether an object is in a field of the application's, or in a local of one of its methods. */
  boolean isApplications(int object) {
    int owner = heap.paths.before(object);
    // The JDK's own classes, such as an executor or a stream, only stand between.
    for (int step = 0, at = object; step < PATH_REACH && owner != 0; step++) {
      if (Labels.link(heap, owner, at) == Labels.LOCAL) {
        return isInApplicationsFrame(owner, at);
      }
      String name = Words.host(heap.ownerType(owner).name);
      if (!(Ownership.isJdk(name) || heap.type(owner).isArray()) || heap.described(owner) != null) {
        return heap.opening.ownership().isApplication(name);
      }
      at = owner;
      owner = heap.paths.before(at);
    }
    return false;
  }

  /** The thread-local whose value leads to an object, or 0. */
  int threadLocal(int object) {
    for (int step = 0, at = object; step < PATH_REACH && at != 0; step++) {
      if (isThreadLocalEntry(at)) {
        return heap.follow(at, "referent");
      }
      at = heap.paths.before(at);
    }
    return 0;
  }

  private boolean isThreadLocalEntry(int object) {
    return heap.type(object).name.equals("java.lang.ThreadLocal$ThreadLocalMap$Entry");
  }

  private boolean isInPart(int object) {
    int owner = heap.paths.before(object);
    return owner != 0 && containers.isPartType(heap.graph.type(owner));
  }

  private static @Nullable String lastField(Route route) {
    List<Route.Step> steps = route.steps();
    String field = steps.get(steps.size() - 1).field();
    if (steps.size() < 2 || field.isEmpty() || field.startsWith("<") || field.startsWith("[")) {
      return null;
    }
    Route.Step owner = steps.get(steps.size() - 2);
    boolean isStatic = owner.className().equals("java.lang.Class");
    return (isStatic ? owner.name() : owner.className()) + "." + field;
  }

  /** The JDK's methods have a list in a local too, while they add to it. */
  private String local(Route route, String fallback) {
    List<Route.Step> steps = route.steps();
    for (int at = steps.size() - 1; at > 0; at--) {
      if (steps.get(at).field().startsWith("<local")) {
        StackFrame frame =
            threads.line(threads.framesWith(object(steps.get(at - 1)), object(steps.get(at))));
        String name = steps.get(at - 1).name();
        return frame == null
            ? fallback
            : "a local variable in " + frame + (name == null ? "" : " of thread \"" + name + "\"");
      }
    }
    return fallback;
  }

  /** Null unless the last field's owner is one of several objects of an application's class. */
  private @Nullable String under(Route route, String name) {
    List<Route.Step> steps = route.steps();
    for (int at = 1; at < steps.size(); at++) {
      Route.Step owner = steps.get(at - 1);
      if (name.equals(owner.className() + "." + steps.get(at).field())) {
        int object = object(owner);
        String before = Route.holder(steps.subList(0, at), heap.opening.ownership()).orElse(name);
        boolean isOneOfSeveral = object != 0 && heap.histogram.count(heap.graph.type(object)) > 1;
        return isOneOfSeveral
                && heap.opening.ownership().isApplication(before)
                && !before.equals(name)
            ? before
            : null;
      }
    }
    return null;
  }

  /** Returns 0 if several objects are at the step. */
  private int object(Route.Step step) {
    String id = step.id();
    return id == null ? 0 : Selection.object(heap, id);
  }

  /** A pool's own threads are nearer to its queue than the application is. */
  private boolean isOnlyThroughThread(Route route) {
    if (!route.root().equals("thread")) {
      return false;
    }
    for (Route.Step step : route.steps()) {
      if (step.className().equals("java.lang.Class")
          || heap.opening.ownership().isApplication(route.holder())) {
        return route.holder().startsWith("a local");
      }
    }
    return true;
  }

  /** Searches against the references, for a field of the application's, or else a local. */
  private @Nullable Route fromApplication(int object) {
    Deque<IntArrayList> chains = new ArrayDeque<>(List.of(IntArrayList.of(object)));
    int position = heap.tree.position(object);
    int owner = heap.paths.before(object);
    // Nothing else can have these, and the index of referrers takes a third as long as all the
    // rest.
    if (owner != 0
        && heap.tree.dominator(position) == heap.tree.position(owner)
        && (Labels.link(heap, owner, object) == Labels.LOCAL || isThreadLocalEntry(owner))) {
      return null;
    }
    Referrers referrers = heap.referrers();
    IntArrayList inLocal = null;
    for (int budget = MOST_REFERRERS; !chains.isEmpty() && budget > 0; ) {
      IntArrayList chain = chains.remove();
      int head = chain.getInt(0);
      for (int at = 0; at < referrers.count(head); at++) {
        int referrer = referrers.get(head, at);
        int from = heap.tree.position(referrer);
        if (!heap.paths.isStrong(referrer)
            || (from >= position && from < heap.tree.end(position))) {
          continue;
        }
        int link = Labels.link(heap, referrer, head);
        IntArrayList longer = new IntArrayList(chain);
        longer.add(0, referrer);
        if (link == Labels.LOCAL
            && inLocal == null
            && budget-- > 0
            && isInApplicationsFrame(referrer, head)) {
          inLocal = longer;
        }
        if (link < 0 || Labels.isWeak(heap, referrer, link)) {
          continue;
        }
        if (heap.opening.ownership().isApplication(heap.ownerType(referrer).name)) {
          return new Paths(heap, heap.paths).routeAlong(longer);
        }
        if (chain.size() < OWNER_REACH && !Holders.isJunction(heap, referrer) && budget-- > 0) {
          chains.add(longer);
        }
      }
    }
    return inLocal == null ? null : new Paths(heap, heap.paths).routeAlong(inLocal);
  }

  private boolean isInApplicationsFrame(int thread, int object) {
    StackFrame frame = threads.line(threads.framesWith(thread, object));
    return frame != null && heap.opening.ownership().isApplication(frame.className());
  }

  /** The first route of each. */
  static List<Route> firstRoutes(List<Place> places) {
    List<Route> routes = new ArrayList<>();
    places.forEach(place -> routes.add(place.routes.get(0)));
    return routes;
  }
}
