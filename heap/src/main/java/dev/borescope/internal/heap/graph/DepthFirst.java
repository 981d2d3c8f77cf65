package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers the reachable objects as vertices, in depth-first order; vertex 0 is above all roots.
 *
 * <p>Most objects have one referrer, which is their parent, so only the other references are noted.
 * The search waits for memory more than anything else. It therefore reads each object once, and
 * stacks the references that it has yet to follow; keeps its marks in bits, which stay in the
 * cache; goes to an object's nearest neighbour first; and reads ahead in the stack.
 */
final class DepthFirst {
  // Each object has two bits. References to a root decide nothing, and null counts as one.
  // A class may gain the bit of a root once it has been visited.
  private static final int NEW = 0;
  private static final int VISITED = 1;
  private static final int ROOT = 2;
  private static final int MARK_MASK = 3;
  private static final int MARKS_PER_INT_BITS = 4;

  /** So many of the stack's entries are read ahead together. */
  private static final int WINDOW = 64;

  private static final int LEVELS_AHEAD = 3;

  private final Graph graph;
  private final Scratch scratch;
  private final Progress progress;
  private final Output objects;
  private final Ints parents;
  private final Ints marks;
  private final Output noted;
  private int count = 1;

  /** The vertex of the root that is being searched from. */
  private int rootVertex;

  /** By type: the last root under which one of its objects was met, or 0. */
  private final int[] lastRoots;

  /** Pairs of a vertex and an object. A dense graph's take several arrays, of which one is open. */
  private final List<Ints> stacks = new ArrayList<>();

  private final int capacity;
  private Ints stack;
  private int level;
  private int height;

  /** The stack has been read ahead from this height up. */
  private int warmFrom;

  private final int[] window = new int[WINDOW];

  /** Keeps the compiler from dropping loads that only warm the cache. */
  @SuppressWarnings("unused")
  private long sink;

  /**
   * Takes the places for the result, of which the first two are by vertex.
   *
   * @param noted gets each other reference as the vertex that has it, and the object that it leads
   *     to
   */
  DepthFirst(
      Graph graph, Output objects, Ints parents, Output noted, Scratch scratch, Progress progress) {
    this.graph = graph;
    this.objects = objects;
    this.parents = parents;
    this.noted = noted;
    this.scratch = scratch;
    this.progress = progress;
    marks = scratch.ints((graph.size >>> MARKS_PER_INT_BITS) + 1);
    capacity = graph.size & ~1;
    stack = scratch.ints(graph.size);
    stacks.add(stack);
    lastRoots = new int[graph.typeCount()];
  }

  /** Returns the number of vertices. */
  int run() {
    objects.putInt(0);
    mark(0, ROOT);
    for (int root = 0; root < graph.rootCount(); root++) {
      mark(graph.root(root), ROOT);
    }
    for (int root = 0; root < graph.rootCount(); root++) {
      rootVertex = count;
      for (int next = visit(graph.root(root), 0); next != 0 || height > 0 || level > 0; ) {
        next = next != 0 ? descend(next, count - 1) : pop();
      }
    }
    stacks.forEach(scratch::release);
    return count;
  }

  private int descend(int object, int parent) {
    if (!isNew(parent, object)) {
      return 0;
    }
    mark(object, VISITED);
    return visit(object, parent);
  }

  /** Stacks the new objects that this one refers to, but for the nearest, which it returns. */
  private int visit(int object, int parent) {
    int vertex = count++;
    if ((vertex & Progress.INTERVAL_MASK) == 0) {
      progress.report("following references", vertex, graph.size);
    }
    objects.putInt(object);
    parents.set(vertex, parent);
    long shape = graph.shape(object);
    int nearest = 0;
    int type = Graph.typeIn(shape);
    int target = graph.classObject(type);
    if (lastRoots[type] != rootVertex) {
      meetType(vertex, type, target);
    }
    for (long at = Graph.firstSlotIn(shape); target >= 0; target = graph.slot(at++)) {
      if (!isNew(vertex, target)) {
        continue;
      }
      if (nearest == 0) {
        nearest = target;
      } else {
        boolean isNearer = Math.abs(target - object) < Math.abs(nearest - object);
        push(vertex, isNearer ? nearest : target);
        nearest = isNearer ? target : nearest;
      }
    }
    return nearest;
  }

  /**
   * A class with objects under two roots has no dominator, which one reference shows. It then
   * counts as a root, so that millions of byte arrays need not each note theirs.
   */
  private void meetType(int vertex, int type, int classObject) {
    if (lastRoots[type] != 0 && markOf(classObject) == VISITED) {
      isNew(vertex, classObject);
      mark(classObject, ROOT);
    }
    lastRoots[type] = rootVertex;
  }

  /** Notes the reference if its target is known. */
  private boolean isNew(int vertex, int target) {
    int mark = markOf(target);
    if (mark == VISITED) {
      noted.putInt(vertex);
      noted.putInt(target);
    }
    return mark == NEW;
  }

  private int markOf(int object) {
    return (marks.get(object >>> MARKS_PER_INT_BITS) >>> (2 * object)) & MARK_MASK;
  }

  private void mark(int object, int mark) {
    int word = object >>> MARKS_PER_INT_BITS;
    marks.set(word, marks.get(word) | mark << (2 * object));
  }

  private void push(int vertex, int target) {
    if (height == capacity) {
      if (++level == stacks.size()) {
        stacks.add(scratch.ints(graph.size));
      }
      open(0);
    }
    stack.set(height++, vertex);
    stack.set(height++, target);
  }

  private int pop() {
    if (height == 0) {
      level--;
      open(capacity);
    }
    if (height <= warmFrom || height - warmFrom > 4 * WINDOW) {
      readAhead();
    }
    height -= 2;
    return descend(stack.get(height + 1), stack.get(height));
  }

  private void open(int newHeight) {
    stack = stacks.get(level);
    height = newHeight;
    warmFrom = newHeight;
  }

  /** Loads that do not depend on each other wait together, and so take a tenth of the time. */
  private void readAhead() {
    warmFrom = Math.max(0, height - 2 * WINDOW);
    int length = 0;
    for (int at = warmFrom + 1; at < height; at += 2) {
      window[length] = stack.get(at);
      length += markOf(window[length]) == NEW ? 1 : 0;
    }
    long sum = 0;
    for (int depth = 0; depth < LEVELS_AHEAD; depth++) {
      for (int at = 0; at < length; at++) {
        sum += graph.shape(window[at]);
      }
      for (int at = 0; at < length; at++) {
        window[at] = Math.max(0, graph.slot(graph.firstSlot(window[at])));
      }
    }
    sink += sum;
  }
}
