package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Section;
import java.util.function.IntConsumer;

/**
 * Objects and their references. Objects are numbered from 1: those of the dump in the order of
 * their ids, then the boot loader, then any classes that had to be invented. 0 is null.
 *
 * <p>An object's slots are its reference fields or its elements, in order and with nulls, so that a
 * slot's place names it. A thread's are followed by its locals. After them comes the complement of
 * the object's own number, which ends the list and tells a scan whose it was. The reference from
 * each object to its class takes no slot.
 */
public final class Graph {
  private static final long TYPE_MASK = (1L << Types.INDEX_BITS) - 1;

  private static final int BLOCK = 1 << 12;

  /** Sizes are stored in words of this many bytes. */
  static final int WORD = 8;

  /** The objects, and one for null. */
  public final int size;

  private final Mapped shapes;
  private final Mapped sizes;
  private final Mapped slots;
  private final Mapped roots;
  private final int[] classObjects;
  private final int[] weakSlots;

  Graph(Index index, Types types, Mapped roots) {
    this.roots = roots;
    shapes = index.get(Section.SHAPES);
    sizes = index.get(Section.SIZES);
    slots = index.get(Section.SLOTS);
    size = (int) (shapes.size() / Long.BYTES);
    classObjects = new int[types.size()];
    weakSlots = new int[types.size()];
    Mapped classes = index.get(Section.CLASS_OBJECTS);
    for (Type type : types.all()) {
      classObjects[type.index] = (int) classes.longAt(type.index);
      Field referent = type.isA("java.lang.ref.Reference") ? type.field("referent") : null;
      weakSlots[type.index] = referent == null ? -1 : referent.slot();
    }
  }

  static long shape(int type, long firstSlot) {
    return firstSlot << Types.INDEX_BITS | type;
  }

  static int typeIn(long shape) {
    return (int) (shape & TYPE_MASK);
  }

  static long firstSlotIn(long shape) {
    return shape >>> Types.INDEX_BITS;
  }

  long shape(int object) {
    return shapes.longAt(object);
  }

  public int type(int object) {
    return typeIn(shape(object));
  }

  public long firstSlot(int object) {
    return firstSlotIn(shape(object));
  }

  /** The object in a slot, 0 for null, or a negative number after an object's last slot. */
  public int slot(long at) {
    return slots.intAt(at);
  }

  public long shallow(int object) {
    return Integer.toUnsignedLong(sizes.intAt(object)) * WORD;
  }

  int typeCount() {
    return classObjects.length;
  }

  public int classObject(int type) {
    return classObjects[type];
  }

  /** The slot of the referent in a weak, soft, phantom or final reference, or else -1. */
  public int weakSlot(int type) {
    return weakSlots[type];
  }

  public int rootCount() {
    return (int) (roots.size() / Integer.BYTES);
  }

  public int root(int index) {
    return roots.intAt(index);
  }

  /** Hands over the objects of some types in a range, in order. */
  void forEachOf(boolean[] byType, int from, int to, IntConsumer action) {
    long[] block = new long[BLOCK];
    int[] found = new int[BLOCK];
    for (int start = from; start < to; start += BLOCK) {
      int length = Math.min(BLOCK, to - start);
      shapes.copy(start, block, length);
      for (int at = 0, count = select(block, length, byType, found); at < count; at++) {
        action.accept(start + found[at]);
      }
    }
  }

  private static int select(long[] shapes, int length, boolean[] byType, int[] found) {
    int count = 0;
    for (int at = 0; at < length; at++) {
      found[count] = at;
      count += byType[typeIn(shapes[at])] ? 1 : 0;
    }
    return count;
  }

  /** Returns the place of the first slot that holds an object, or -1. */
  public long slotOf(int owner, int target) {
    long first = firstSlot(owner);
    for (long at = first; slot(at) >= 0; at++) {
      if (slot(at) == target) {
        return at - first;
      }
    }
    return -1;
  }
}
