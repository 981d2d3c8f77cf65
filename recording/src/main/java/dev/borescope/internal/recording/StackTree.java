package dev.borescope.internal.recording;

import java.util.ArrayList;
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

  private final List<Frame> frames = new ArrayList<>();
  private final Map<Frame, Integer> frameIds = new HashMap<>();
  private final PairIndex nodes = new PairIndex();

  public StackTree() {
    nodes.add(-1, -1);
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
    return nodes.add(parent, frameId);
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
    return nodes.size();
  }

  public int parent(int stack) {
    return nodes.first(stack);
  }

  /** The index in {@link #frames()} of a stack's leaf frame. */
  public int frameId(int stack) {
    return nodes.second(stack);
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
