package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.platform.Internals;
import dev.borescope.internal.model.watch.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a collection's elements from its fields, with no iterator and no lock. Another thread may
 * change it meanwhile, so an element can be missed or come twice, but every walk ends. For a thread
 * at {@link AgentWork}.
 */
final class Elements {
  /** The most slots and nodes that one walk looks at. */
  private static final int MAX_STEPS = 1 << 16;

  private static final int MAX_WRAPPERS = 8;

  /** What stands for no second element in {@code List.of}, and for null in an EnumMap. */
  private static final @Nullable Object NO_ELEMENT =
      constant("java.util.ImmutableCollections", "EMPTY");

  private static final @Nullable Object NULL_VALUE = constant("java.util.EnumMap", "NULL");
  private static final @Nullable Object NULL_KEY =
      constant("java.util.IdentityHashMap", "NULL_KEY");

  /** Takes the elements in the collection's order, or for a hash table in that of its slots. */
  interface Sink {
    /** Returns whether it wants more. The value is that of a map's key. */
    boolean accept(@Nullable Object element, @Nullable Object value) throws IOException;
  }

  /** Whether it has keys with values. */
  final boolean isMap;

  private final Layouts layouts;
  private final Object source;
  private final Storage storage;
  private final boolean givesValues;
  private int stepsLeft = MAX_STEPS;

  private Elements(
      Layouts layouts, Object source, Storage storage, boolean isMap, boolean givesValues) {
    this.layouts = layouts;
    this.source = source;
    this.storage = storage;
    this.isMap = isMap;
    this.givesValues = givesValues;
  }

  /** Null if it is no collection of the JDK's, or wraps one that is not. */
  static @Nullable Elements of(Object collection, Layouts layouts) {
    Object source = collection;
    boolean values = false;
    for (int wrappers = 0; source != null && wrappers < MAX_WRAPPERS; wrappers++) {
      Storage storage = layouts.get(source.getClass()).storage;
      // A reversed view would be shown the wrong way round.
      if (storage == null || layouts.number(source, "reversed") > 0) {
        return null;
      } else if (storage.form() != Storage.Form.WRAPPER && storage.form() != Storage.Form.VALUES) {
        return new Elements(layouts, source, storage, collection instanceof Map, values);
      }
      values |= storage.form() == Storage.Form.VALUES;
      source = layouts.reference(source, storage.field(0));
    }
    return null;
  }

  /** {@link Snapshot#NO_SIZE} for one that keeps no count. */
  long size() {
    if (!storage.size().isEmpty()) {
      long size = layouts.number(source, storage.size());
      if (layouts.reference(source, "counterCells") instanceof Object[] cells) {
        for (Object cell : cells) {
          size += cell == null ? 0 : layouts.number(cell, "value");
        }
      }
      return Math.max(0, size);
    }
    return switch (storage.form()) {
      case ARRAY ->
          storage.fields().size() == 1
              ? array().length
              : Math.floorMod(number(2) - number(1), Math.max(1, array().length));
      case SLOTS -> slots().size() / (source instanceof Map ? 2 : 1);
      case ENUM_SET -> Long.bitCount(number(0));
      default -> Snapshot.NO_SIZE;
    };
  }

  /** Returns whether it came to the end, having left out so many elements at the start. */
  boolean walk(long skipped, Sink sink) throws IOException {
    if (storage.form() == Storage.Form.ARRAY) {
      return walkArray(skipped, sink);
    }
    Sink part = new Part(skipped, sink);
    return switch (storage.form()) {
      case SPARSE -> walkSlots(Arrays.asList(array()), true, part);
      case SLOTS -> walkSlots(slots(), false, part);
      case HASHED -> walkTable(part);
      case TREE -> walkTree(part);
      case ENUM_MAP, ENUM_SET -> walkConstants(part);
      default -> walkLinks(part);
    };
  }

  /** Whether the last walk was given up for its length. */
  boolean wasTooLong() {
    return stepsLeft < 0;
  }

  /** Passes on the elements from some point, or in their place a map's values. */
  private final class Part implements Sink {
    private final Sink sink;
    private long toSkip;

    Part(long toSkip, Sink sink) {
      this.toSkip = toSkip;
      this.sink = sink;
    }

    @Override
    public boolean accept(@Nullable Object element, @Nullable Object value) throws IOException {
      return toSkip-- > 0 || sink.accept(givesValues ? value : element, value);
    }
  }

  private boolean walkArray(long skipped, Sink sink) throws IOException {
    Object[] array = array();
    long first = storage.fields().size() > 1 ? Math.max(0, number(1)) : 0;
    long size = Math.min(size(), array.length);
    for (long index = skipped; index < size; index++) {
      if (!sink.accept(array[(int) ((first + index) % array.length)], null)) {
        return false;
      }
    }
    return true;
  }

  private boolean walkSlots(List<@Nullable Object> slots, boolean hasGaps, Sink sink)
      throws IOException {
    int width = source instanceof Map ? 2 : 1;
    for (int at = 0; at + width <= slots.size(); at += width) {
      Object element = slots.get(at);
      boolean isGap = hasGaps && element == null;
      if (!step()
          || !(isGap
              || sink.accept(element == NULL_KEY ? null : element, slots.get(at + width - 1)))) {
        return false;
      }
    }
    return true;
  }

  private boolean walkLinks(Sink sink) throws IOException {
    boolean hasGaps = storage.form() == Storage.Form.LINKED_WITH_GAPS;
    String last = storage.field(storage.fields().size() - 1);
    for (Object node = reference(0); node != null; ) {
      Object value = layouts.reference(node, last);
      boolean isGap = hasGaps && value == null;
      if (!step() || !(isGap || sink.accept(layouts.reference(node, storage.field(2)), value))) {
        return false;
      }
      // A queue links a node that it has given up to itself.
      Object next = layouts.reference(node, storage.field(1));
      node = next == node ? reference(0) : next;
    }
    return true;
  }

  private boolean walkTable(Sink sink) throws IOException {
    Object[] table = size() == 0 ? new Object[0] : array();
    for (int slot = 0; slot < table.length; slot++) {
      if (!walkChain(table, slot, sink)) {
        return false;
      }
    }
    return true;
  }

  private boolean walkChain(Object[] table, int slot, Sink sink) throws IOException {
    Object node = table[slot];
    if (node != null
        && source instanceof ConcurrentHashMap<?, ?>
        && layouts.number(node, "hash") < 0) {
      // The slot has moved to a table twice the size, or holds a tree, or is only reserved.
      if (layouts.reference(node, "nextTable") instanceof Object[] next
          && next.length == 2 * table.length) {
        return walkChain(next, slot, sink) && walkChain(next, slot + table.length, sink);
      }
      node = layouts.reference(node, "first");
    }
    for (; node != null; node = layouts.reference(node, "next")) {
      if (!step() || !accept(node, storage.field(1), sink)) {
        return false;
      }
    }
    return step();
  }

  private boolean walkTree(Sink sink) throws IOException {
    List<Object> above = new ArrayList<>();
    for (Object node = reference(0); node != null || !above.isEmpty(); ) {
      if (!step()) {
        return false;
      } else if (node != null) {
        above.add(node);
        node = layouts.reference(node, "left");
      } else {
        Object next = above.remove(above.size() - 1);
        if (!accept(next, "value", sink)) {
          return false;
        }
        node = layouts.reference(next, "right");
      }
    }
    return true;
  }

  private boolean walkConstants(Sink sink) throws IOException {
    Object[] constants = reference(1) instanceof Object[] all ? all : new Object[0];
    Object[] values = array();
    for (int index = 0; index < constants.length; index++) {
      Object value = index < values.length ? values[index] : null;
      boolean isIn = source instanceof Map ? value != null : (number(0) >>> index & 1) != 0;
      if (isIn && !sink.accept(constants[index], value == NULL_VALUE ? null : value)) {
        return false;
      }
    }
    return true;
  }

  private boolean accept(Object node, String value, Sink sink) throws IOException {
    return sink.accept(layouts.reference(node, "key"), layouts.reference(node, value));
  }

  private boolean step() {
    return --stepsLeft >= 0;
  }

  private List<@Nullable Object> slots() {
    List<@Nullable Object> slots = new ArrayList<>();
    for (int index = 0; index < storage.fields().size(); index++) {
      Object slot = reference(index);
      if (slot == null || slot != NO_ELEMENT) {
        slots.add(slot);
      }
    }
    return slots;
  }

  private Object[] array() {
    return reference(0) instanceof Object[] array ? array : new Object[0];
  }

  private @Nullable Object reference(int field) {
    return layouts.reference(source, storage.field(field));
  }

  private long number(int field) {
    return layouts.number(source, storage.field(field));
  }

  private static @Nullable Object constant(String className, String name) {
    try {
      return Internals.get(Internals.field(className, name), null);
    } catch (ReflectiveOperationException laterJdk) {
      return null;
    }
  }
}
