package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * What one scan of a finding's subtrees saw.
 *
 * @param types those that it has objects of, the one with the most bytes first
 * @param counts of the objects of each
 * @param contents the rows of the first few
 * @param piled how many objects are of the pile's type
 * @param weakShare of the bytes, by a sample: those that no strong path leads to
 */
record Inside(
    IntArrayList types,
    LongArrayList counts,
    List<Classes.Row> contents,
    long piled,
    IntArrayList pileSample,
    double weakShare) {
  private static final int CONTENT_ROWS = 4;

  /** How far after a sampled position an object of the pile is looked for. */
  private static final int SAMPLE_REACH = 64;

  /** Scans the finding, unless that was done. Different findings may be scanned at once. */
  static Inside of(Heap heap, Finding finding) {
    Inside inside = finding.inside;
    if (inside == null) {
      finding.inside = inside = scan(heap, finding);
    }
    return inside;
  }

  /** Sums up a histogram of objects that are not in the tree. */
  static Inside of(Heap heap, Histogram histogram) {
    IntArrayList types = heaviest(histogram);
    return new Inside(
        types, counts(types, histogram), rows(heap, types, histogram), 0, new IntArrayList(), 0);
  }

  /** The first objects of a type in a finding. */
  static IntArrayList first(Heap heap, Finding finding, int type, int most) {
    IntArrayList found = new IntArrayList();
    finding.forEachRange(
        heap.tree,
        (from, to) -> {
          for (int at = from; at < to && found.size() < most; at++) {
            if (heap.tree.type(at) == type) {
              found.add(heap.tree.object(at));
            }
          }
        });
    return found;
  }

  private static Inside scan(Heap heap, Finding finding) {
    Tree tree = heap.tree;
    Histogram histogram = new Histogram(heap.types.size());
    int[] ranges = finding.ranges(tree).toIntArray();
    long span = 0;
    for (int at = 0; at < ranges.length; at += 2) {
      tree.count(ranges[at], ranges[at + 1], histogram);
      span += ranges[at + 1] - ranges[at];
    }
    int stride = (int) (1 + span / Finding.SAMPLE);
    SplittableRandom random = new SplittableRandom(0);
    IntArrayList pile = new IntArrayList();
    // By type, so that a few large arrays weigh what they do in the histogram.
    Histogram sampled = new Histogram(heap.types.size());
    long skipped = 0;
    for (int at = 0; at < ranges.length; at += 2) {
      long position = ranges[at] + skipped;
      for (; position < ranges[at + 1]; position += 1 + random.nextLong(2L * stride - 1)) {
        int start = (int) position;
        sampled.add(tree.type(start), 1, tree.shallow(start));
        if (!heap.paths.isStrong(tree.object(start))) {
          sampled.addRetained(tree.type(start), tree.shallow(start));
        }
        int end = Math.min(ranges[at + 1], start + Math.min(stride, SAMPLE_REACH));
        while (start < end && tree.type(start) != finding.pileType) {
          start++;
        }
        if (start < end) {
          pile.add(tree.object(start));
        }
      }
      skipped = position - ranges[at + 1];
    }
    IntArrayList types = heaviest(histogram);
    double weak = 0;
    for (int type : types.toIntArray()) {
      weak +=
          (double) histogram.shallow(type) * sampled.retained(type) / (1 + sampled.shallow(type));
    }
    return new Inside(
        types,
        counts(types, histogram),
        rows(heap, types, histogram),
        finding.pileType == Finding.NO_PILE ? 0 : histogram.count(finding.pileType),
        pile,
        weak / Math.max(1, finding.bytes));
  }

  private static IntArrayList heaviest(Histogram histogram) {
    IntArrayList types = new IntArrayList();
    for (int type = 0; type < histogram.size(); type++) {
      if (histogram.shallow(type) > 0) {
        types.add(type);
      }
    }
    types.sort(
        (int one, int other) -> Long.compare(histogram.shallow(other), histogram.shallow(one)));
    return types;
  }

  private static LongArrayList counts(IntArrayList types, Histogram histogram) {
    LongArrayList counts = new LongArrayList();
    for (int type : types.toIntArray()) {
      counts.add(histogram.count(type));
    }
    return counts;
  }

  private static List<Classes.Row> rows(Heap heap, IntArrayList types, Histogram histogram) {
    List<Classes.Row> rows = new ArrayList<>();
    for (int at = 0; at < Math.min(types.size(), CONTENT_ROWS); at++) {
      int type = types.getInt(at);
      rows.add(
          new Classes.Row(
              heap.types.get(type).name,
              null,
              histogram.count(type),
              histogram.shallow(type),
              null));
    }
    return rows;
  }
}
