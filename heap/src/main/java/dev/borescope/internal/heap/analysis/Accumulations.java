package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Siblings;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Goes down the dominator tree through all that is large, to where the memory spreads out: into
 * many like objects, along a recursive structure, or into nothing further.
 */
final class Accumulations {
  private static final int LEAST_PILE = 4;
  private static final int LOOK_AHEAD = 64;
  private static final int LEAST_RECURRENCES = 8;
  private static final int MOST_DEPTH = 200;

  /** The children of one position. */
  private static final class Children {
    final IntArrayList large = new IntArrayList();

    /** By type: how many, their bytes, and the position of one. */
    final Int2ObjectOpenHashMap<long[]> groups = new Int2ObjectOpenHashMap<>();

    int heaviest;
    long heaviestBytes;
    int commonType = Finding.NO_PILE;
    long commonBytes;

    void add(int type, long count, long bytes, int largest, long largestBytes) {
      long[] group = groups.get(type);
      if (group == null) {
        group = new long[] {0, 0, largest};
        groups.put(type, group);
      }
      group[0] += count;
      group[1] += bytes;
      if (largestBytes > heaviestBytes) {
        heaviestBytes = largestBytes;
        heaviest = largest;
      }
    }
  }

  private final LeakScene scene;
  private final Heap heap;
  private final Tree tree;
  private final long least;
  private final Siblings siblings;
  private final List<Finding> findings = new ArrayList<>();
  private final Int2ObjectOpenHashMap<Children> known = new Int2ObjectOpenHashMap<>();

  /** Disjoint subtrees that are explained already, in order, and the bytes of those before each. */
  private final int[] claimed;

  private final long[] claimedSums;

  private Accumulations(LeakScene scene, IntArrayList explained) {
    this.scene = scene;
    heap = scene.heap();
    tree = heap.tree;
    least = scene.least();
    siblings = new Siblings(tree, heap.types);
    Finding all = new Finding(Suspect.Kind.MANY);
    all.addOutermost(tree, explained);
    claimed = all.positions.toIntArray();
    claimedSums = new long[claimed.length + 1];
    for (int at = 0; at < claimed.length; at++) {
      claimedSums[at + 1] = claimedSums[at] + tree.retained(claimed[at]);
    }
  }

  static List<Finding> find(LeakScene scene, IntArrayList explained) {
    Accumulations search = new Accumulations(scene, explained);
    search.explore(Tree.TOP, 0);
    search.findings.forEach(finding -> finding.excluded.addElements(0, search.claimed));
    return search.findings;
  }

  private void explore(int position, int depth) {
    Children children = children(position);
    if ((isJunction(position) || isMeetingPoint(position, children)) && depth <= MOST_DEPTH) {
      children.large.forEach(child -> explore(child, depth + 1));
      findCrowds(position, children);
      return;
    }
    IntOpenHashSet recurring = recurringTypes(position);
    boolean isRecursive = recurring.contains(tree.type(position));
    IntArrayList apart = new IntArrayList();
    if (depth < MOST_DEPTH) {
      apart =
          isRecursive ? largeStrangers(position, recurring) : largeBesidePile(position, children);
    }
    int holder = holder(position);
    Finding finding = new Finding(Suspect.Kind.HOLDER);
    finding.positions.add(holder);
    finding.bytes = weight(holder);
    for (int child : apart.toIntArray()) {
      explore(child, depth + 1);
      finding.excluded.add(child);
      finding.bytes -= weight(child);
    }
    finding.pileType = isRecursive ? tree.type(position) : children.commonType;
    if (finding.bytes >= least) {
      findings.add(finding);
    }
  }

  /** Unrelated things meet at the top, and in a class, a thread or a loader. */
  private boolean isJunction(int position) {
    return position == Tree.TOP || Holders.isJunction(heap, tree.object(position));
  }

  /**
   * Whether most of it is objects that containers further down share, so that it dominates them
   * without holding them. A framework's registry does that for the objects of two beans.
   */
  private boolean isMeetingPoint(int position, Children children) {
    long[] pile = children.groups.get(children.commonType);
    if (pile == null
        || children.commonBytes < least
        || children.commonType == tree.type(position)) {
      return false;
    }
    int container = scene.holders().from(heap.paths.before(tree.object((int) pile[2])));
    return container != 0
        && tree.position(container) > position
        && tree.position(container) < tree.end(position);
  }

  /** Where most is one pile, only a child that stands out from it is a matter of its own. */
  private IntArrayList largeBesidePile(int position, Children children) {
    IntArrayList large = new IntArrayList(children.large);
    long whole = weight(position);
    if (children.commonBytes >= whole / 2 && children.commonType != heap.types.classType().index) {
      large.removeIf((int child) -> weight(child) < whole / 3);
    }
    return large;
  }

  /** The large objects that hang from a recursive structure and are no part of it. */
  private IntArrayList largeStrangers(int head, IntOpenHashSet recurring) {
    IntArrayList strangers = new IntArrayList();
    for (int position = head + 1, end = tree.end(head); position < end; ) {
      boolean isLarge = weight(position) >= least;
      boolean isPart = isLarge && recurring.contains(tree.type(position));
      if (isLarge && !isPart) {
        strangers.add(position);
      }
      position = isPart ? position + 1 : tree.end(position);
    }
    return strangers;
  }

  /** The types that keep coming back on the heaviest way down. */
  private IntOpenHashSet recurringTypes(int start) {
    Int2IntOpenHashMap counts = new Int2IntOpenHashMap();
    IntOpenHashSet recurring = new IntOpenHashSet();
    for (int step = 0, at = start;
        step < LOOK_AHEAD && at != Tree.TOP;
        step++, at = children(at).heaviest) {
      if (counts.addTo(tree.type(at), 1) + 1 >= LEAST_RECURRENCES) {
        recurring.add(tree.type(at));
      }
    }
    return recurring;
  }

  /** Makes a finding of each class whose small objects here add up. */
  private void findCrowds(int position, Children children) {
    Int2ObjectOpenHashMap<Finding> crowds = new Int2ObjectOpenHashMap<>();
    for (Int2ObjectMap.Entry<long[]> group : children.groups.int2ObjectEntrySet()) {
      boolean isSystemClasses =
          position == Tree.TOP && group.getIntKey() == heap.types.classType().index;
      if (group.getValue()[1] >= least && group.getValue()[0] > 1 && !isSystemClasses) {
        crowds.put(group.getIntKey(), new Finding(Suspect.Kind.MANY));
      }
    }
    if (crowds.isEmpty()) {
      return;
    }
    forEachChild(
        position,
        group -> {
          Finding crowd = crowds.get(group.type);
          if (crowd != null) {
            siblings.addMembers(group, crowd.positions);
            crowd.bytes += group.retained;
          }
        },
        child -> {
          Finding crowd = crowds.get(tree.type(child));
          long weight = weight(child);
          if (crowd != null && weight < least && weight > 0) {
            crowd.positions.add(child);
            crowd.bytes += weight;
          }
        });
    crowds.values().stream().filter(crowd -> crowd.bytes >= least).forEach(findings::add);
  }

  /** Climbs from a container's array or nodes to the container, if that is nearly all it has. */
  private int holder(int start) {
    int container = scene.containers().around(tree.object(start));
    int above = container == 0 ? start : tree.position(container);
    boolean isAll =
        above < start
            && tree.end(above) > start
            && weight(above) - weight(start) <= Math.min(weight(start) / 10, least - 1);
    return isAll ? above : start;
  }

  private Children children(int position) {
    Children children = known.get(position);
    if (children == null) {
      children = readChildren(position);
      known.put(position, children);
    }
    return children;
  }

  private Children readChildren(int position) {
    Children children = new Children();
    forEachChild(
        position,
        group ->
            children.add(
                group.type, group.count, group.retained, group.largest, group.largestBytes),
        child -> {
          long weight = weight(child);
          children.add(tree.type(child), 1, weight, child, weight);
          if (weight >= least) {
            children.large.add(child);
          }
        });
    for (Int2ObjectMap.Entry<long[]> group : children.groups.int2ObjectEntrySet()) {
      if (group.getValue()[0] >= LEAST_PILE && group.getValue()[1] > children.commonBytes) {
        children.commonType = group.getIntKey();
        children.commonBytes = group.getValue()[1];
      }
    }
    return children;
  }

  /** Hands children over in groups where they are small and nothing in them is explained. */
  private void forEachChild(int position, Consumer<Siblings.Group> several, IntConsumer one) {
    for (int child = position + 1, end = tree.end(position); child < end; ) {
      int claim = firstClaimedFrom(child);
      int plainEnd = claim < claimed.length ? Math.min(end, claimed[claim]) : end;
      int next = siblings.read(child, plainEnd, least, Siblings.NO_TYPE);
      siblings.groups().forEach(several);
      if (next == child) {
        one.accept(child);
        next = tree.end(child);
      }
      child = next;
    }
  }

  /** What a position retains that is not explained already. */
  private long weight(int position) {
    int from = firstClaimedFrom(position);
    boolean hasClaimed = from < claimed.length && claimed[from] < tree.end(position);
    return tree.retained(position)
        - (hasClaimed ? claimedSums[firstClaimedFrom(tree.end(position))] - claimedSums[from] : 0);
  }

  private int firstClaimedFrom(int position) {
    int at = Arrays.binarySearch(claimed, position);
    return at < 0 ? ~at : at;
  }
}
