package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.ShortestPaths;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges the shortest paths to many objects by their classes and fields. Each object on any of them
 * is looked at once, however many paths it is on.
 */
final class MergedPaths {
  /** Beyond this depth, any step that came before is taken for recursion. */
  private static final int PLAIN_DEPTH = 16;

  private static final int MOST_DEPTH = 60;
  private static final int MOST_NODES = 1 << 18;
  private static final int MOST_MAPPED = 1 << 16;

  private static final class Node {
    final int number;
    final @Nullable Node parent;
    final int depth;
    final int link;
    final int likeness;

    /** The first object that was here, and the one before it. */
    final int object;

    final int owner;
    boolean hasSeveral;
    boolean isRecursive;
    long ending;

    Node(int number, @Nullable Node parent, int link, int likeness, int object, int owner) {
      this.number = number;
      this.parent = parent;
      this.depth = parent == null ? 0 : parent.depth + 1;
      this.link = link;
      this.likeness = likeness;
      this.object = object;
      this.owner = owner;
    }
  }

  private final Heap heap;
  private final ShortestPaths paths;

  /** The node of each object that was met: in a map while they are few, and then in an array. */
  private final Int2IntOpenHashMap firstNodes = new Int2IntOpenHashMap();

  private @Nullable Ints allNodes;

  /** By type: the first with its name, so that paths through copies of a class are one. */
  private final int[] namesakes;

  private final Node top = new Node(0, null, Labels.NONE, -1, 0, 0);
  private final List<Node> nodes = new ArrayList<>(List.of(top));
  private final Long2ObjectOpenHashMap<Node> children = new Long2ObjectOpenHashMap<>();
  private final IntArrayList pending = new IntArrayList();
  private long objects;

  // The last element of an array that was added, and where it led. Its like will go the same way.
  private int lastArray = -1;
  private int lastElement;
  private int lastType;
  private Node lastNode = top;

  MergedPaths(Heap heap, ShortestPaths paths) {
    this.heap = heap;
    this.paths = paths;
    Map<String, Integer> firsts = new HashMap<>();
    namesakes =
        heap.types.all().stream()
            .mapToInt(type -> firsts.computeIfAbsent(type.name, name -> type.index))
            .toArray();
  }

  void add(int object) {
    int owner = paths.before(object);
    int type = heap.graph.type(object);
    Node node = lastNode;
    if (owner == lastArray && type == lastType && object != lastElement) {
      node.hasSeveral = true;
    } else {
      node = walk(object);
      if (heap.isObjectArray(owner) && type != heap.types.classType().index) {
        lastArray = owner;
        lastElement = object;
        lastType = type;
        lastNode = node;
      }
    }
    node.ending++;
    objects++;
  }

  /**
   * Adds an object by its shortest path, and through other referrers of an object on that path.
   * Returns how many different routes those are.
   */
  int add(int object, int fork, IntArrayList referrers) {
    IntArrayList tail = IntArrayList.of(object);
    while (tail.topInt() != fork) {
      tail.push(paths.before(tail.topInt()));
    }
    List<Node> ends = new ArrayList<>(List.of(walk(object)));
    for (int referrer : referrers.toIntArray()) {
      Node node = walk(referrer);
      for (int at = tail.size() - 1, owner = referrer; at >= 0; owner = tail.getInt(at--)) {
        node = step(node, owner, tail.getInt(at));
      }
      if (!ends.contains(node)) {
        ends.add(node);
      }
    }
    ends.forEach(node -> node.ending++);
    objects++;
    return ends.size();
  }

  private Node walk(int object) {
    int owner = object;
    for (; owner != 0 && nodeOf(owner) == 0; owner = paths.before(owner)) {
      pending.push(owner);
    }
    Node node = nodes.get(nodeOf(owner));
    while (!pending.isEmpty()) {
      int next = pending.popInt();
      node = step(node, owner, next);
      setNode(next, node.number);
      owner = next;
    }
    return node;
  }

  /** Forgets the objects that were added, and keeps what was learned of their paths. */
  void restart() {
    nodes.forEach(node -> node.ending = 0);
    objects = 0;
  }

  long objects() {
    return objects;
  }

  int routeCount() {
    return (int) nodes.stream().filter(node -> node.ending > 0).count();
  }

  /** The commonest first. */
  List<Route> routes(int limit) {
    List<Node> ends = new ArrayList<>(nodes);
    ends.removeIf(node -> node.ending == 0);
    ends.sort((one, other) -> Long.compare(other.ending, one.ending));
    return ends.stream().limit(limit).map(this::route).toList();
  }

  private int nodeOf(int object) {
    return allNodes == null ? firstNodes.get(object) : allNodes.get(object);
  }

  private void setNode(int object, int node) {
    if (allNodes != null) {
      allNodes.set(object, node);
      return;
    }
    firstNodes.put(object, node);
    if (firstNodes.size() > MOST_MAPPED) {
      Ints all = heap.scratch().ints(heap.graph.size);
      firstNodes
          .int2IntEntrySet()
          .forEach(entry -> all.set(entry.getIntKey(), entry.getIntValue()));
      allNodes = all;
    }
  }

  private Node step(Node parent, int owner, int object) {
    int exact = Labels.likeness(heap, object);
    int likeness = exact - exact % namesakes.length + namesakes[exact % namesakes.length];
    int link = Labels.link(heap, owner, object);
    if (likeness == parent.likeness && !Labels.isWeak(heap, owner, link)) {
      return recursive(parent);
    }
    long key = Labels.childKey(parent.number, link, likeness);
    Node known = children.get(key);
    if (known != null) {
      known.hasSeveral = true;
      return known;
    }
    // A map in a map is more often two different things than a recursion.
    boolean mayRecur = parent.depth > PLAIN_DEPTH || !Ownership.isJdk(heap.type(owner).name);
    for (Node above = parent; mayRecur && above.parent != null; above = above.parent) {
      if (above.link == link
          && above.likeness == likeness
          && above.parent.likeness == parent.likeness) {
        children.put(key, above);
        return recursive(above);
      }
    }
    if (owner != 0 && (parent.depth >= MOST_DEPTH || nodes.size() >= MOST_NODES)) {
      return cut(parent, owner, object, likeness);
    }
    return child(key, parent, link, likeness, object, owner);
  }

  /** One node for each class, below the last that there was room for. */
  private Node cut(Node parent, int owner, int object, int likeness) {
    Node above =
        parent.link == Labels.NONE && parent.depth > 1 ? requireNonNull(parent.parent) : parent;
    long key = Labels.childKey(above.number, Labels.NONE, likeness);
    Node known = children.get(key);
    return recursive(
        known != null ? known : child(key, above, Labels.NONE, likeness, object, owner));
  }

  private Node child(long key, Node parent, int link, int likeness, int object, int owner) {
    Node node = new Node(nodes.size(), parent, link, likeness, object, owner);
    nodes.add(node);
    children.put(key, node);
    return node;
  }

  private static Node recursive(Node node) {
    node.isRecursive = true;
    node.hasSeveral = true;
    return node;
  }

  private Route route(Node end) {
    List<Route.Step> steps = new ArrayList<>();
    Node first = end;
    boolean isStrong = true;
    for (Node node = end; node.parent != null; node = node.parent) {
      first = node;
      boolean isWeak = Labels.isWeak(heap, node.owner, node.link);
      isStrong &= !isWeak;
      boolean isExact = node.link == Labels.LOCAL && !node.hasSeveral;
      steps.add(
          new Route.Step(
              isExact
                  ? Labels.reference(heap, node.owner, node.object)
                  : Labels.linkName(heap, node.owner, node.link),
              heap.type(node.object).name,
              node.hasSeveral && heap.described(node.object) == null
                  ? null
                  : Labels.name(heap, node.object),
              node.hasSeveral ? null : Labels.id(heap, node.object),
              isWeak,
              node.isRecursive ? Route.Step.SOME : 0));
    }
    Collections.reverse(steps);
    return Route.of(
        Labels.rootKind(heap, first.object), end.ending, isStrong, steps, heap.opening.ownership());
  }
}
