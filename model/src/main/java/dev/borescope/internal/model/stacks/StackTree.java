package dev.borescope.internal.model.stacks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Distinct stacks, stored as a tree so that they share their roots. A stack is the number of its
 * leaf node. A node's number is greater than its parent's, so one pass in either direction visits
 * the tree in order, without recursion. Not thread-safe.
 */
public final class StackTree {
  /** The empty stack, which has no frame and is the parent of every outermost frame. */
  public static final int ROOT = 0;

  private static final int PAGE_BITS = 12;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

  private final List<Frame> frames = new ArrayList<>();
  private final Map<Frame, Integer> frameIds = new HashMap<>();

  /** Each node's parent and frame, side by side. Growing by pages never holds two copies. */
  private int[][] pages = new int[16][];

  private int size;

  /**
   * Most nodes come right after their parent, and are found there without the cache miss of a hash
   * table. These are the others.
   */
  private final PairIndex laterChildren = new PairIndex();

  private int[] laterNodes = new int[256];

  public StackTree() {
    append(-1, -1);
  }

  /** Returns the number of a frame, adding it if it is new. Equal frames have one number. */
  public int addFrame(Frame frame) {
    Integer known = frameIds.putIfAbsent(frame, frames.size());
    if (known != null) {
      return known;
    }
    frames.add(frame);
    return frames.size() - 1;
  }

  /** Returns the stack made of {@code parent} and one more frame, adding it if it is new. */
  public int push(int parent, int frameId) {
    int next = parent + 1;
    if (next == size) {
      return append(parent, frameId);
    }
    if (parent(next) == parent && frameId(next) == frameId) {
      return next;
    }
    int later = laterChildren.add(parent, frameId);
    if (later == laterNodes.length) {
      laterNodes = Arrays.copyOf(laterNodes, 2 * later);
    }
    if (laterNodes[later] == ROOT) {
      laterNodes[later] = append(parent, frameId);
    }
    return laterNodes[later];
  }

  private int append(int parent, int frameId) {
    int page = size >>> PAGE_BITS;
    int at = 2 * (size & PAGE_MASK);
    if (at == 0) {
      pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page);
      pages[page] = new int[2 << PAGE_BITS];
    }
    pages[page][at] = parent;
    pages[page][at + 1] = frameId;
    return size++;
  }

  /** Returns the stack of these frames, root first, adding it if it is new. */
  public int add(List<Frame> rootFirst) {
    int stack = ROOT;
    for (Frame frame : rootFirst) {
      stack = push(stack, addFrame(frame));
    }
    return stack;
  }

  /** The number of nodes, {@link #ROOT} included. */
  public int size() {
    return size;
  }

  public int parent(int stack) {
    return pages[stack >>> PAGE_BITS][2 * (stack & PAGE_MASK)];
  }

  /** A stack without the constructors of a new object, the outermost of which is its class's. */
  public int beforeConstructors(int stack, String className) {
    int made = stack;
    for (int node = stack;
        parent(node) != ROOT && leaf(node).method().name().equals("<init>");
        node = parent(node)) {
      made = leaf(node).method().className().equals(className) ? parent(node) : made;
    }
    return made;
  }

  /** The index in {@link #frames()} of a stack's leaf frame. */
  public int frameId(int stack) {
    return pages[stack >>> PAGE_BITS][2 * (stack & PAGE_MASK) + 1];
  }

  public Frame leaf(int stack) {
    return frames.get(frameId(stack));
  }

  /** Every distinct frame, by number. */
  public List<Frame> frames() {
    return Collections.unmodifiableList(frames);
  }

  /** A stack's frames, root first. Costs its depth. */
  public List<Frame> path(int stack) {
    List<Frame> path = new ArrayList<>();
    for (int node = stack; node != ROOT; node = parent(node)) {
      path.add(leaf(node));
    }
    Collections.reverse(path);
    return path;
  }
}
