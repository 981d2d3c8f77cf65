package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.heap.store.Workers;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.DisplayNames;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two dumps. Objects move, so only classes and places in the dominator tree
 * can be matched, by name.
 */
public record Growth(
    long usedBytesBefore,
    long usedBytesAfter,
    long objectsBefore,
    long objectsAfter,
    List<Holder> holders,
    List<ClassChange> classes) {
  /** Places are matched down to this share of the heap. */
  private static final int DETAIL_DIVISOR = 20_000;

  /** A place is listed from this share of all change. */
  private static final int LISTED_DIVISOR = 50;

  private static final int SAMPLE = 2000;

  /**
   * A place in the dominator tree that grew or shrank.
   *
   * @param holder the field that a programmer would look at
   * @param id that of the largest object there, in the later dump
   * @param changeBytes less the change of any place below it that is listed too
   */
  public record Holder(
      String holder,
      String className,
      @Nullable String id,
      long objectsBefore,
      long objectsAfter,
      long changeBytes,
      List<String> path) {
    private Holder plus(Holder other) {
      Holder grown = changeBytes >= other.changeBytes ? this : other;
      return new Holder(
          holder,
          className,
          grown.id,
          objectsBefore + other.objectsBefore,
          objectsAfter + other.objectsAfter,
          changeBytes + other.changeBytes,
          grown.path);
    }
  }

  /** The reachable objects of the classes with one name. */
  public record ClassChange(
      String name,
      long objectsBefore,
      long objectsAfter,
      long shallowBytesBefore,
      long shallowBytesAfter) {
    public long changeBytes() {
      return shallowBytesAfter - shallowBytesBefore;
    }
  }

  /** One place in both trees. Index 0 is before, and 1 after. */
  private static final class Place {
    final long[] objects = new long[2];
    final long[] bytes = new long[2];
    final Map<String, Place> children = new LinkedHashMap<>();
    final Route.Step step;
    @Nullable String id;

    Place(Route.Step step) {
      this.step = step;
    }

    long change() {
      return bytes[1] - bytes[0];
    }

    /** Whether it changed mostly because there are more or fewer of them. */
    boolean isPile() {
      int larger = objects[1] > objects[0] ? 1 : 0;
      double byCount =
          (double) bytes[larger] * Math.abs(objects[1] - objects[0]) / Math.max(1, objects[larger]);
      return objects[larger] > 2 && byCount >= Math.abs(change()) / 2.0;
    }
  }

  /** Each list has the largest changes, growth first. */
  public static Growth of(Heap before, Heap after, int limit) {
    List<Heap> heaps = List.of(before, after);
    long least = Math.max(before.usedBytes(), after.usedBytes()) / DETAIL_DIVISOR;
    Branch[] trees = new Branch[2];
    Workers.run(2, side -> trees[side] = Folding.merged(heaps.get(side), least));
    Place top = new Place(new Route.Step("", "", null, null, false, 0));
    merge(top, trees[0], 0);
    merge(top, trees[1], 1);
    List<ClassChange> classes = classes(heaps);
    long turnover = classes.stream().mapToLong(row -> Math.abs(row.changeBytes())).sum();
    List<Holder> holders = new ArrayList<>();
    explain(
        after, top, new ArrayList<>(), Math.max(2 * least + 1, turnover / LISTED_DIVISOR), holders);
    return new Growth(
        before.usedBytes(),
        after.usedBytes(),
        before.reachableCount(),
        after.reachableCount(),
        largest(netted(holders), Holder::changeBytes, limit),
        largest(classes, ClassChange::changeBytes, limit));
  }

  /** The same with only the largest changes. */
  public Growth limited(int limit) {
    return new Growth(
        usedBytesBefore,
        usedBytesAfter,
        objectsBefore,
        objectsAfter,
        largest(holders, Holder::changeBytes, limit),
        largest(classes, ClassChange::changeBytes, limit));
  }

  /**
   * A collection moves in the tree once a local has it too, and would seem to vanish and appear.
   */
  private static List<Holder> netted(List<Holder> holders) {
    Map<List<String>, Holder> byName = new LinkedHashMap<>();
    for (Holder holder : holders) {
      byName.merge(List.of(holder.holder, holder.className), holder, Holder::plus);
    }
    return byName.values().stream().filter(holder -> holder.changeBytes != 0).toList();
  }

  private static <T> List<T> largest(List<T> rows, ToLongFunction<T> change, int limit) {
    return rows.stream()
        .sorted(Comparator.comparingLong(row -> -Math.abs(change.applyAsLong(row))))
        .limit(limit)
        .sorted(Comparator.comparingLong(row -> -change.applyAsLong(row)))
        .toList();
  }

  private static void merge(Place place, Branch branch, int side) {
    place.objects[side] += branch.objects() + branch.nested();
    place.bytes[side] += branch.retainedBytes();
    place.id = side == 1 && place.id == null ? branch.id() : place.id;
    for (Branch child : branch.children()) {
      // A thread's or a loader's name is there only while it is the only one.
      String name =
          child.className().equals("java.lang.Class") && child.name() != null
              ? stable(child.name())
              : null;
      Route.Step step =
          new Route.Step(child.field(), stable(child.className()), name, null, false, 0);
      merge(place.children.computeIfAbsent(label(step), key -> new Place(step)), child, side);
    }
  }

  /** Lists the deepest places that account for a change, and returns how much they do. */
  private static long explain(
      Heap after, Place place, List<Route.Step> path, long least, List<Holder> found) {
    long explained = 0;
    for (Place child : place.isPile() ? List.<Place>of() : place.children.values()) {
      path.add(child.step);
      explained += explain(after, child, path, least, found);
      path.remove(path.size() - 1);
    }
    long rest = place.change() - explained;
    if (Math.abs(rest) < least || path.isEmpty()) {
      return explained;
    }
    String holder =
        Route.holder(path, after.opening.ownership())
            .orElse(path.size() == 1 ? "several roots" : path.get(0).title());
    if (place.id != null && rest > 0 && (place.step.field().isEmpty() || Ownership.isJdk(holder))) {
      holder = holderByPaths(after, Selection.object(after, place.id), rest);
    }
    List<String> labels = path.stream().map(Growth::label).toList();
    found.add(
        new Holder(
            holder,
            place.step.title(),
            place.id,
            place.objects[0],
            place.objects[1],
            rest,
            labels));
    return place.change();
  }

  /** For objects that several things keep, so that the dominator tree has no field to blame. */
  private static String holderByPaths(Heap heap, int largest, long growth) {
    Tree tree = heap.tree;
    IntArrayList siblings = IntArrayList.of(largest);
    int above = tree.dominator(tree.position(largest));
    for (int at = above + 1;
        heap.retained(largest) < growth / 2 && at < tree.end(above);
        at = tree.end(at)) {
      if (tree.type(at) == heap.graph.type(largest) && tree.object(at) != largest) {
        siblings.add(tree.object(at));
      }
    }
    IntArrayList sample = new IntArrayList();
    for (int at = 0; at < siblings.size(); at += 1 + siblings.size() / SAMPLE) {
      sample.add(siblings.getInt(at));
    }
    Route route = new Routes(heap).to(sample).get(0);
    return route.objects() == sample.size() ? route.holder() : route.holder() + " and others";
  }

  private static List<ClassChange> classes(List<Heap> heaps) {
    Map<String, long[]> sums = new TreeMap<>();
    for (int side = 0; side < 2; side++) {
      Heap heap = heaps.get(side);
      for (Type type : heap.types.all()) {
        long[] sum = sums.computeIfAbsent(stable(type.name), name -> new long[4]);
        sum[side] += heap.histogram.count(type.index);
        sum[2 + side] += heap.histogram.shallow(type.index);
      }
    }
    List<ClassChange> changes = new ArrayList<>();
    sums.forEach(
        (name, sum) -> {
          if (sum[0] != sum[1] || sum[2] != sum[3]) {
            changes.add(new ClassChange(name, sum[0], sum[1], sum[2], sum[3]));
          }
        });
    return changes;
  }

  private static String label(Route.Step step) {
    return step.field().isEmpty() ? step.title() : step.field() + ": " + step.title();
  }

  private static String stable(String className) {
    return DisplayNames.ofClass(className);
  }
}
