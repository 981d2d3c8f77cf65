package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Matches the objects of a finding with a recording's survivors, by class and by size. */
final class Origins {
  private static final int MOST_LINES = 6;

  /** A line is left out if it has less than this part of its class's bytes. */
  private static final int LEAST_SHARE_DIVISOR = 20;

  /** A stack's mean size is an estimate, which for one large array can be half the truth. */
  private static final int SIZE_TOLERANCE = 2;

  /** A finding's objects of one class. */
  private static final class Kept {
    long bytes;
    long smallest = Long.MAX_VALUE;
    long largest;

    /** Of all objects in the dump that are of this class and of a like size. */
    long likeBytes;

    boolean isLike(long size) {
      return size * SIZE_TOLERANCE >= smallest && size <= largest * SIZE_TOLERANCE;
    }
  }

  private Origins() {}

  /**
   * Returns the lines, with the commonest of each class first and in the order of the types.
   *
   * @param types the finding's classes that matter, the most telling first
   */
  static List<Origin> of(Heap heap, Finding finding, IntArrayList types, Survivors survivors) {
    Kept[] byType = measure(heap, finding, types);
    List<Origin> firsts = new ArrayList<>();
    List<Origin> others = new ArrayList<>();
    for (int type : types.toIntArray()) {
      List<Origin> lines =
          lines(heap.types.get(type), byType[type], survivors, heap.opening.ownership());
      lines.stream().limit(1).forEach(firsts::add);
      lines.stream().skip(1).forEach(others::add);
    }
    others.sort(Comparator.comparingLong(Origin::liveBytes).reversed());
    firsts.addAll(others);
    return firsts.stream().limit(MOST_LINES).toList();
  }

  private static Kept[] measure(Heap heap, Finding finding, IntArrayList types) {
    Tree tree = heap.tree;
    Kept[] byType = new Kept[heap.types.size()];
    types.forEach(type -> byType[type] = new Kept());
    finding.forEachRange(
        tree,
        (from, to) -> {
          for (int position = from; position < to; position++) {
            Kept kept = byType[tree.type(position)];
            if (kept != null) {
              kept.bytes += tree.shallow(position);
              kept.smallest = Math.min(kept.smallest, tree.shallow(position));
              kept.largest = Math.max(kept.largest, tree.shallow(position));
            }
          }
        });
    for (int position = 1, count = heap.reachableCount(); position <= count; position++) {
      Kept kept = byType[tree.type(position)];
      if (kept != null && kept.isLike(tree.shallow(position))) {
        kept.likeBytes += tree.shallow(position);
      }
    }
    return byType;
  }

  private static List<Survivors.Group> like(Type type, Kept kept, List<Survivors.Group> all) {
    List<Survivors.Group> groups = new ArrayList<>(all);
    groups.removeIf(
        group -> type.isArray() && !kept.isLike(group.bytes() / Math.max(1, group.objects())));
    return groups;
  }

  /** Shares what the dump holds among the stacks, as they allocated. */
  private static List<Survivors.Group> scaled(List<Survivors.Group> groups, long bytes) {
    double part = Math.min(1, (double) bytes / groups.stream().mapToLong(it -> it.bytes()).sum());
    groups.replaceAll(
        it ->
            new Survivors.Group(
                it.stack(), (long) Math.ceil(part * it.objects()), Math.round(part * it.bytes())));
    return groups;
  }

  /** The largest first. */
  private static List<Origin> lines(
      Type type, Kept kept, Survivors survivors, Ownership ownership) {
    List<Survivors.Group> groups = like(type, kept, survivors.ofClass(type.name));
    if (groups.isEmpty()) {
      groups = scaled(like(type, kept, survivors.unfollowedOfClass(type.name)), kept.likeBytes);
    }
    groups.sort(Comparator.comparingLong(Survivors.Group::bytes).reversed());
    double heldShare = (double) kept.bytes / Math.max(1, kept.likeBytes);
    Map<String, Origin> byLine = new LinkedHashMap<>();
    for (Survivors.Group group : groups) {
      List<StackFrame> stack = survivors.frames(group);
      if (!stack.isEmpty()) {
        String line = Site.line(stack, type, ownership).toString();
        Origin earlier = byLine.get(line);
        byLine.put(
            line,
            new Origin(
                type.name,
                line,
                group.bytes() + (earlier == null ? 0 : earlier.liveBytes()),
                group.objects() + (earlier == null ? 0 : earlier.liveObjects()),
                heldShare,
                earlier == null
                    ? stack.stream().map(StackFrame::toString).toList()
                    : earlier.stack()));
      }
    }
    long total = groups.stream().mapToLong(Survivors.Group::bytes).sum();
    List<Origin> lines = new ArrayList<>(byLine.values());
    lines.sort(Comparator.comparingLong(Origin::liveBytes).reversed());
    return lines.stream()
        .filter(
            origin ->
                origin.liveBytes()
                    >= Math.min(lines.get(0).liveBytes(), total / LEAST_SHARE_DIVISOR))
        .toList();
  }
}
