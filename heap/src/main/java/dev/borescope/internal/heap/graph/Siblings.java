package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Types;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums runs of small siblings in a {@link Tree} by type, for one thread. An object can have
 * millions of children, and a question is over before the compiler has made reading them one by one
 * cheap. So this reads a window of the tree into arrays, and leaves all else to its caller.
 */
public final class Siblings {
  public static final int NO_TYPE = -1;

  private static final int WINDOW = 1 << 12;

  /** The siblings of one type in a run. */
  public static final class Group {
    public final int type;
    public long count;
    public long shallow;
    public long retained;

    /** The position of the first that retains the most. */
    public int largest;

    public long largestBytes = -1;

    private Group(int type) {
      this.type = type;
    }
  }

  private final Tree tree;
  private final int classType;
  private final @Nullable Group[] byType;
  private final List<Group> groups = new ArrayList<>();

  // The window starts at a position, and has a sum for the one after it too.
  private final long[] sums = new long[WINDOW + 1];
  private final int[] spans = new int[WINDOW];
  private int first;
  private int length;

  /** The run, as places in the window. */
  private final int[] run = new int[WINDOW];

  private int runLength;

  public Siblings(Tree tree, Types types) {
    this.tree = tree;
    classType = types.classType().index;
    byType = new Group[types.size()];
  }

  /**
   * Reads a run, which may be empty, and returns the position after it. A run stops before a class,
   * before a subtree that retains {@code largeBytes} or ends after {@code to}, and at the end of
   * the window.
   *
   * @param openedType objects of this type count without their children, which join the run
   */
  public int read(int from, int to, long largeBytes, int openedType) {
    for (Group group : groups) {
      byType[group.type] = null;
    }
    groups.clear();
    if (from < first || from >= first + length) {
      first = from;
      length = Math.min(WINDOW, tree.end(Tree.TOP) - from);
      tree.copy(from, length, sums, spans);
    }
    return first + sum(from - first, Math.min(length, to - first), largeBytes, openedType);
  }

  /** Those of the last run, in the order of their first members. */
  public List<Group> groups() {
    return groups;
  }

  /** Appends the positions of a group of the last run. */
  public void addMembers(Group group, IntArrayList positions) {
    int[] members = new int[(int) group.count];
    for (int at = 0, count = 0; at < runLength; at++) {
      if (Graph.typeIn(sums[run[at]]) == group.type) {
        members[count++] = first + run[at];
      }
    }
    positions.addElements(positions.size(), members);
  }

  private int sum(int from, int to, long largeBytes, int openedType) {
    int at = from;
    int count = 0;
    while (at < to) {
      int type = Graph.typeIn(sums[at]);
      int end = at + (type == openedType ? 1 : spans[at]);
      long before = Tree.bytesIn(sums[at]);
      long retained = Tree.bytesIn(sums[Math.min(end, to)]) - before;
      if (end > to || retained >= largeBytes || type == classType) {
        break;
      }
      Group group = byType[type];
      if (group == null) {
        group = begin(type);
      }
      group.count++;
      group.shallow += Tree.bytesIn(sums[at + 1]) - before;
      group.retained += retained;
      if (retained > group.largestBytes) {
        group.largestBytes = retained;
        group.largest = first + at;
      }
      run[count++] = at;
      at = end;
    }
    runLength = count;
    return at;
  }

  private Group begin(int type) {
    Group group = new Group(type);
    byType[type] = group;
    groups.add(group);
    return group;
  }
}
