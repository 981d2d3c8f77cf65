package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A {@link Suspect} in the making: some disjoint subtrees of the dominator tree, and words. */
final class Finding {
  static final int NO_PILE = -1;

  /** How many objects are looked at, where there are more. */
  static final int SAMPLE = 1000;

  Suspect.Kind kind;
  Suspect.@Nullable Cause cause;

  /** In ascending order. */
  final IntArrayList positions = new IntArrayList();

  /** Subtrees inside those that count for another finding. */
  final IntArrayList excluded = new IntArrayList();

  long bytes;
  int pileType = NO_PILE;

  long offHeapBytes;

  /** What it costs that the dump does not show, such as stacks. A guess, used only to rank. */
  long unseenBytes;

  /** The objects that the description is about. */
  final IntArrayList subjects = new IntArrayList();

  /** The subject that retains most, or 0 until that is known. */
  int largest;

  String description = "";
  final List<String> heldBy = new ArrayList<>();
  Suspect.@Nullable Pile pile;
  List<Route> routes = List.of();
  long routed;
  List<Suspect.LikeThreads> threads = List.of();

  /** Why it is no leak, as a sentence, if something shows that. */
  @Nullable String excuse;

  /** Healthy programs have such things up to this size. */
  long ordinaryBytes;

  /** Whether nothing of the application's is in it or has it. */
  boolean isLibrarys;

  /** Whether it is a fault at any size. */
  boolean isCertain;

  @Nullable Inside inside;

  Finding(Suspect.Kind kind) {
    this.kind = kind;
  }

  /** Takes the positions from one up to but not including another. */
  interface Range {
    void accept(int from, int to);
  }

  /** One from each of so many equal parts. A fixed stride could fall in step with a pattern. */
  static IntArrayList spread(IntArrayList all, int most) {
    if (all.size() <= most) {
      return all;
    }
    SplittableRandom random = new SplittableRandom(0);
    IntArrayList sample = new IntArrayList(most);
    for (long part = 0; part < most; part++) {
      int from = (int) (part * all.size() / most);
      sample.add(all.getInt(random.nextInt(from, (int) ((part + 1) * all.size() / most))));
    }
    return sample;
  }

  /** Takes in another that shares no bytes with it. */
  void addAll(Finding other) {
    positions.addAll(other.positions);
    positions.unstableSort(null);
    excluded.addAll(other.excluded);
    bytes += other.bytes;
  }

  int largest(Heap heap) {
    largest = largest != 0 ? largest : Suspects.largest(heap, subjects);
    return largest;
  }

  void setPlace(Places.Place place) {
    heldBy.add(place.name());
    routes = place.routes();
    routed = place.routed();
  }

  void say(String sentence) {
    description += (description.isEmpty() ? "" : " ") + sentence;
  }

  long totalBytes() {
    return bytes + offHeapBytes;
  }

  /** The bytes that another has too. */
  long overlap(Tree tree, Finding other) {
    IntArrayList mine = ranges(tree);
    IntArrayList theirs = other.ranges(tree);
    long common = 0;
    for (int one = 0, two = 0; one < mine.size() && two < theirs.size(); ) {
      int to = Math.min(mine.getInt(one + 1), theirs.getInt(two + 1));
      for (int at = Math.max(mine.getInt(one), theirs.getInt(two)); at < to; ) {
        boolean isWhole = tree.end(at) <= to;
        common += isWhole ? tree.retained(at) : tree.shallow(at);
        at = isWhole ? tree.end(at) : at + 1;
      }
      one += mine.getInt(one + 1) == to ? 2 : 0;
      two += theirs.getInt(two + 1) == to ? 2 : 0;
    }
    return common;
  }

  /** The start and the end of each range that is not empty, in order. */
  IntArrayList ranges(Tree tree) {
    LongArrayList packed = new LongArrayList();
    forEachRange(
        tree,
        (from, to) -> {
          if (from < to) {
            packed.add((long) from << Integer.SIZE | to);
          }
        });
    packed.unstableSort(null);
    IntArrayList ranges = new IntArrayList();
    for (long range : packed.toLongArray()) {
      ranges.add((int) (range >>> Integer.SIZE));
      ranges.add((int) range);
    }
    return ranges;
  }

  /** Hands over its subtrees, less what is excluded, in order and with neighbours joined. */
  void forEachRange(Tree tree, Range action) {
    int[] gaps = excluded.toIntArray();
    Arrays.sort(gaps);
    int from = 0;
    int end = 0;
    for (int position : positions.toIntArray()) {
      int found = Arrays.binarySearch(gaps, position + 1);
      if (position != end) {
        action.accept(from, end);
        from = position;
      }
      end = tree.end(position);
      for (int gap = found < 0 ? ~found : found; gap < gaps.length && gaps[gap] < end; gap++) {
        if (gaps[gap] >= from) {
          action.accept(from, gaps[gap]);
          from = tree.end(gaps[gap]);
        }
      }
    }
    action.accept(from, end);
  }

  /** Adds subtrees in the order of their positions, leaving out those that are inside another. */
  void addOutermost(Tree tree, IntArrayList candidates) {
    candidates.unstableSort(null);
    int end = 0;
    for (int position : candidates.toIntArray()) {
      if (position != Tree.TOP && position >= end) {
        end = tree.end(position);
        positions.add(position);
        bytes += tree.retained(position);
      }
    }
  }
}
