package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Siblings;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.heap.store.Workers;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Folds a part of the dominator tree into {@link Branch}es, in one scan and one more of its large
 * groups.
 */
public final class Folding {
  private static final String ALL_ROOTS = "all roots";
  private static final int MERGED_DEPTH = 48;
  private static final int MOST_NODES = 1 << 19;

  /** An object gets a row of its own, and is opened, from this share of what is shown. */
  private static final int OWN_ROW_DIVISOR = 100;

  /** An element must be larger, or an array's would all have their own. */
  private static final int OWN_ELEMENT_DIVISOR = 10;

  /** A group is opened so many levels deep at most, since each level can have many more rows. */
  private static final int GROUP_DEPTH = 6;

  /** The cores share the opening of groups in runs of about so many positions. */
  private static final int RUN_LENGTH = 1 << 18;

  private enum Mode {
    /** Large objects have rows of their own, and nothing below them is read. */
    CHILDREN,
    /** They are opened too. */
    LARGE,
    /** Like siblings are merged, and all are opened. */
    MERGED
  }

  /** Neighbouring children of a row that were folded into its groups. */
  private static final class Run {
    final Fold parent;
    final int height;
    final int from;
    int to;

    Run(Fold parent, int height, int from) {
      this.parent = parent;
      this.height = height;
      this.from = from;
    }
  }

  private final Heap heap;
  private final Tree tree;
  private final Mode mode;
  private final boolean mergesAll;
  private final long scope;
  private final int classType;
  private final Siblings siblings;
  private final Long2ObjectOpenHashMap<Fold> shared = new Long2ObjectOpenHashMap<>();
  private final Fold top = new Fold(0, -1);
  private final List<Run> runs = new ArrayList<>();
  private final Fold[] open;
  private final int[] ends;
  private int height;
  private int nodeCount = 1;

  private Folding(Heap heap, int position, int depth, Mode mode) {
    this.heap = heap;
    this.tree = heap.tree;
    this.mode = mode;
    mergesAll = mode == Mode.MERGED;
    scope = tree.retained(position);
    classType = heap.types.classType().index;
    siblings = new Siblings(tree, heap.types);
    open = new Fold[depth + 1];
    ends = new int[depth + 1];
    open[0] = top;
    ends[0] = tree.end(position);
    count(top, position);
    for (int at = position + 1; at < ends[0]; ) {
      while (at >= ends[height]) {
        height--;
      }
      int next = mergesAll ? at : foldSmall(at);
      at = next > at ? noteRun(at, next) : visit(at);
    }
  }

  /**
   * Opens the large objects, folds their small children by class, and opens the large groups.
   *
   * @param object 0 for the whole heap
   */
  public static Branch openedAt(Heap heap, int object, int depth, int limit) {
    Folding folding = new Folding(heap, positionOf(heap, object), depth, Mode.LARGE);
    folding.openGroups();
    return folding.branch(folding.top, limit, folding.scope / OWN_ROW_DIVISOR / 2);
  }

  /** One level alone, at a cost that does not depend on what is below it. */
  static Branch children(Heap heap, int object, int limit) {
    Folding folding = new Folding(heap, positionOf(heap, object), 1, Mode.CHILDREN);
    return folding.branch(folding.top, limit, 0);
  }

  /** Merges like siblings and all below them, and leaves out rows of fewer bytes. */
  public static Branch merged(Heap heap, long leastBytes) {
    Folding folding = new Folding(heap, Tree.TOP, MERGED_DEPTH, Mode.MERGED);
    return folding.branch(folding.top, Integer.MAX_VALUE, leastBytes);
  }

  static int positionOf(Heap heap, int object) {
    if (object != 0 && !heap.isReachable(object)) {
      throw new BadInputException(
          Labels.id(heap, object)
              + " is unreachable, so it retains nothing; 'borescope heap object' shows it");
    }
    return heap.tree.position(object);
  }

  /** The row of one object, with nothing below it. */
  static Branch row(Heap heap, int position) {
    int object = heap.tree.object(position);
    int owner = heap.tree.object(heap.tree.dominator(position));
    return new Branch(
        object == 0 ? "" : Labels.linkName(heap, owner, link(heap, position)),
        object == 0 ? ALL_ROOTS : heap.type(object).name,
        object == 0 ? null : Labels.name(heap, object),
        object == 0 ? null : Labels.id(heap, object),
        null,
        1,
        0,
        heap.tree.shallow(position),
        heap.tree.retained(position),
        List.of(),
        0,
        0);
  }

  /** Returns its end. */
  private int noteRun(int from, int to) {
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last == null
        || last.parent != open[height]
        || last.to != from
        || from - last.from > RUN_LENGTH) {
      last = new Run(open[height], height, from);
      runs.add(last);
    }
    last.to = to;
    return to;
  }

  /** Which groups are large is known only after the scan, so their members are read again. */
  private void openGroups() {
    Map<Fold, boolean[]> openedTypes = new HashMap<>();
    runs.forEach(run -> openedTypes.computeIfAbsent(run.parent, this::largeGroups));
    runs.removeIf(
        run ->
            run.height + 2 >= open.length
                || requireNonNull(openedTypes.get(run.parent)).length == 0);
    Fold[] found = new Fold[runs.size()];
    Workers.share(
        found.length,
        at -> {
          Run run = runs.get(at);
          int depth = Math.min(GROUP_DEPTH, open.length - 1 - run.height);
          boolean[] types = requireNonNull(openedTypes.get(run.parent));
          found[at] = GroupOpener.sum(tree, run.parent.likeness, run.from, run.to, types, depth);
        });
    for (int at = 0; at < found.length; at++) {
      for (Fold part : found[at].children) {
        Fold group =
            shared.get(Labels.childKey(runs.get(at).parent.number, Labels.NONE, part.likeness));
        group.addInside(part);
      }
    }
  }

  /** Marks the types of a row's groups that are worth opening. Empty if there are none. */
  private boolean[] largeGroups(Fold parent) {
    boolean[] types = {};
    for (Fold child : parent.children) {
      if (child.retained > Math.max(child.shallow, scope / OWN_ROW_DIVISOR)
          && child.likeness < heap.types.size()
          && child == shared.get(Labels.childKey(parent.number, Labels.NONE, child.likeness))) {
        types = Arrays.copyOf(types, heap.types.size());
        types[child.likeness] = true;
      }
    }
    return types;
  }

  /** Does what {@link #visit} would for a run of objects that stay closed, and returns its end. */
  private int foldSmall(int position) {
    Fold parent = open[height];
    int next = siblings.read(position, ends[height], scope / OWN_ROW_DIVISOR + 1, parent.likeness);
    for (Siblings.Group group : siblings.groups()) {
      if (group.type == parent.likeness) {
        parent.nested += group.count;
        parent.nestedBytes += group.shallow;
      } else if (height + 1 < open.length) {
        Fold node = sharedChild(parent, Labels.NONE, group.type);
        if (node != null) {
          node.add(group.count, group.shallow, group.retained, group.largest, group.largestBytes);
        }
      }
    }
    return next;
  }

  /** Returns the next position to visit. */
  private int visit(int position) {
    Fold parent = open[height];
    int type = tree.type(position);
    int likeness = type == classType ? Labels.likeness(heap, tree.object(position)) : type;
    if (likeness == parent.likeness) {
      parent.nested++;
      parent.nestedBytes += tree.shallow(position);
      return position + 1;
    }
    int end = tree.end(position);
    if (height + 1 == open.length) {
      return end;
    }
    // Finding the field takes a look at the graph, so what stays closed is folded by class alone.
    boolean mayOpen = mergesAll || tree.retained(position) > scope / OWN_ROW_DIVISOR;
    int link = mayOpen ? link(heap, position) : Labels.NONE;
    boolean isLarge =
        mayOpen
            && !mergesAll
            && (link != Labels.ELEMENT || tree.retained(position) > scope / OWN_ELEMENT_DIVISOR);
    link = isLarge || mergesAll ? link : Labels.NONE;
    Fold node = isLarge ? newChild(parent, likeness) : sharedChild(parent, link, likeness);
    if (node == null) {
      return end;
    }
    count(node, position);
    if (mode == Mode.CHILDREN || (!isLarge && !mergesAll)) {
      return noteRun(position, end);
    }
    open[++height] = node;
    ends[height] = end;
    return position + 1;
  }

  private @Nullable Fold sharedChild(Fold parent, int link, int likeness) {
    long key = Labels.childKey(parent.number, link, likeness);
    Fold node = shared.get(key);
    if (node == null && (node = newChild(parent, likeness)) != null) {
      shared.put(key, node);
    }
    return node;
  }

  /** Null once there are too many. */
  private @Nullable Fold newChild(Fold parent, int likeness) {
    if (nodeCount == MOST_NODES) {
      return null;
    }
    Fold node = new Fold(nodeCount++, likeness);
    parent.children.add(node);
    return node;
  }

  private void count(Fold node, int position) {
    long retained = tree.retained(position);
    node.add(1, tree.shallow(position), retained, position, retained);
  }

  private static int link(Heap heap, int position) {
    Tree tree = heap.tree;
    int owner = tree.object(tree.dominator(position));
    int object = tree.object(position);
    if (owner == 0) {
      return Labels.NONE;
    }
    boolean isArray = heap.type(owner).isArray();
    // A class can have thousands of slots, and millions of children that are in none of them.
    if ((isArray || heap.described(owner) != null) && heap.paths.before(object) != owner) {
      return Labels.NONE;
    }
    return isArray ? Labels.ELEMENT : Labels.fieldSlot(heap, owner, object);
  }

  private Branch branch(Fold node, int limit, long leastBytes) {
    node.children.sort((one, other) -> Long.compare(other.retained, one.retained));
    List<Branch> children = new ArrayList<>();
    long moreObjects = 0;
    long moreBytes = 0;
    for (Fold child : node.children) {
      // What was asked for is listed however small it is.
      if (children.size() < limit
          && (child.retained >= leastBytes || (node == top && !mergesAll))) {
        children.add(branch(child, limit, leastBytes));
      } else {
        moreObjects += child.objects;
        moreBytes += child.retained;
      }
    }
    int object = tree.object(node.largest);
    int link = node == top ? Labels.NONE : link(heap, node.largest);
    boolean hasField = mergesAll || node.objects == 1 || link == Labels.ELEMENT;
    boolean hasName = object != 0 && node.objects == 1;
    String field = Labels.linkName(heap, tree.object(tree.dominator(node.largest)), link);
    return new Branch(
        hasField ? field : "",
        object == 0 ? ALL_ROOTS : heap.type(object).name,
        hasName ? Labels.name(heap, object) : null,
        object == 0 ? null : Labels.id(heap, object),
        hasField || field.isEmpty() ? null : field,
        node.objects,
        node.nested,
        node.shallow + node.nestedBytes,
        node.retained,
        children,
        moreObjects,
        moreBytes);
  }
}
