package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Scratch;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Groups objects with equal content, in a hash table of working arrays. */
final class Copies {
  /** Equal objects. The first is the one to keep. */
  record Group(int first, long copies, long wastedBytes) {}

  private static final int MOST_SLOTS = Integer.MAX_VALUE - 8;

  private final Heap heap;
  private final Mapped bytes;
  private final IntFunction<@Nullable Content> contentOf;
  private final Ints firsts;
  private final Ints hashes;
  private final Ints extras;

  /** In words of eight bytes, with what overflows in {@link #carries}. */
  private final Ints wasted;

  private final Int2LongOpenHashMap carries = new Int2LongOpenHashMap();

  Copies(Heap heap, Scratch scratch, long capacity, IntFunction<@Nullable Content> contentOf) {
    this.heap = heap;
    this.bytes = heap.body.bytes;
    this.contentOf = contentOf;
    int slots = (int) Math.min(MOST_SLOTS, capacity * 3 / 2 + 1);
    firsts = scratch.ints(slots);
    hashes = scratch.ints(slots);
    extras = scratch.ints(slots);
    wasted = scratch.ints(slots);
  }

  /** The loads of each loop do not depend on each other, so they wait for memory together. */
  void addAll(int[] objects, int count) {
    long[] retained = new long[count];
    for (int at = 0; at < count; at++) {
      retained[at] = heap.tree.position(objects[at]);
    }
    for (int at = 0; at < count; at++) {
      retained[at] = heap.tree.retained((int) retained[at]);
    }
    for (int at = 0; at < count; at++) {
      Content content = contentOf.apply(objects[at]);
      if (content != null) {
        add(objects[at], content, retained[at]);
      }
    }
  }

  /** A copy wastes what it retains, so strings that share their array count only themselves. */
  private void add(int object, Content content, long retained) {
    long hash = content.hash(bytes, Long.MAX_VALUE);
    int slot = (int) (((hash >>> Integer.SIZE) * firsts.length()) >>> Integer.SIZE);
    for (; firsts.get(slot) != 0; slot = slot + 1 == firsts.length() ? 0 : slot + 1) {
      if (hashes.get(slot) == (int) hash
          && content.isCopyOf(requireNonNull(contentOf.apply(firsts.get(slot))), bytes)) {
        extras.set(slot, extras.get(slot) + 1);
        long words = wasted.get(slot) + retained / Long.BYTES;
        if (words > Integer.MAX_VALUE) {
          carries.addTo(slot, words);
        }
        wasted.set(slot, words > Integer.MAX_VALUE ? 0 : (int) words);
        return;
      }
    }
    firsts.set(slot, object);
    hashes.set(slot, (int) hash);
  }

  void forEachGroup(Consumer<Group> action) {
    for (int slot = 0; slot < firsts.length(); slot++) {
      if (extras.get(slot) > 0) {
        long words = wasted.get(slot) + carries.get(slot);
        action.accept(new Group(firsts.get(slot), extras.get(slot) + 1L, words * Long.BYTES));
      }
    }
  }
}
