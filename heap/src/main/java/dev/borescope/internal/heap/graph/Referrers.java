package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Section;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * For each object, those that have it in a slot: reachable or not, each once, in ascending order.
 * An object's reference to its class takes no slot, and so is not here.
 */
public final class Referrers {
  private final Mapped ends;
  private final Mapped owners;

  Referrers(Index index) {
    ends = index.get(Section.REFERRER_ENDS);
    owners = index.get(Section.REFERRERS);
  }

  public int count(int object) {
    return ends.intAt(object) - start(object);
  }

  /** One of an object's referrers, from 0 to its {@link #count}. */
  public int get(int object, int place) {
    return owners.intAt(start(object) + place);
  }

  /** A copy of them all, which may be millions. */
  public IntArrayList of(int object) {
    int[] all = new int[count(object)];
    owners.copy(start(object), all, all.length);
    return IntArrayList.wrap(all);
  }

  private int start(int object) {
    return object == 0 ? 0 : ends.intAt(object - 1);
  }
}
