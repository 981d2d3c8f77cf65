package dev.borescope.internal.heap.analysis;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sums of a row of the dominator tree, while it is being folded. */
final class Fold {
  final int number;
  final int likeness;
  final List<Fold> children = new ArrayList<>();

  /** The position of the largest. */
  int largest;

  long largestBytes = -1;
  long objects;
  long nested;
  long nestedBytes;
  long shallow;
  long retained;

  private @Nullable Int2ObjectOpenHashMap<Fold> byType;

  Fold(int number, int likeness) {
    this.number = number;
    this.likeness = likeness;
  }

  /** Finds or adds a child, in a row whose children are folded by class alone. */
  Fold child(int type) {
    if (byType == null) {
      byType = new Int2ObjectOpenHashMap<>(2);
    }
    Fold child = byType.get(type);
    if (child == null) {
      child = new Fold(0, type);
      byType.put(type, child);
      children.add(child);
    }
    return child;
  }

  /** Adds what is below the objects of another such row. */
  void addInside(Fold other) {
    nested += other.nested;
    nestedBytes += other.nestedBytes;
    for (Fold theirs : other.children) {
      Fold mine = child(theirs.likeness);
      mine.add(
          theirs.objects, theirs.shallow, theirs.retained, theirs.largest, theirs.largestBytes);
      mine.addInside(theirs);
    }
  }

  void add(long count, long shallowBytes, long retainedBytes, int heaviest, long heaviestBytes) {
    objects += count;
    shallow += shallowBytes;
    retained += retainedBytes;
    if (heaviestBytes > largestBytes) {
      largestBytes = heaviestBytes;
      largest = heaviest;
    }
  }
}
