package dev.borescope.internal.agent.watch;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds an element of the commonest lists and maps without a walk through {@link Elements}. It
 * calls only intrinsics, allocates nothing, and costs the same in a collection of any size.
 */
abstract class Shortcut {
  /** What {@link #find} gives if only a walk can tell. */
  static final Object UNDECIDED = new Object();

  /** Gives the element, {@link PathStep#NONE} or {@link #UNDECIDED}. */
  abstract @Nullable Object find(Object collection);

  /** Null if the class has none for this index or key. */
  static @Nullable Shortcut of(Class<?> type, Layout layout, Storage storage, Object key) {
    Field table = layout.jdkField("table");
    if (table != null
        && (HashMap.class.isAssignableFrom(type)
            || ConcurrentHashMap.class.isAssignableFrom(type))) {
      return new ByHash(
          table, HashMap.class.isAssignableFrom(type) ? ByHash.PLAIN : ByHash.CONCURRENT, key);
    }
    boolean isList = storage.form() == Storage.Form.ARRAY && storage.fields().size() == 1;
    Field array = isList ? layout.jdkField(storage.field(0)) : null;
    return array != null && key instanceof Long index && index >= 0 && index <= Integer.MAX_VALUE
        ? new ByIndex(array, layout.jdkField(storage.size()), index.intValue())
        : null;
  }

  private static final class ByIndex extends Shortcut {
    private final Field array;
    private final @Nullable Field size;
    private final int index;

    ByIndex(Field array, @Nullable Field size, int index) {
      this.array = array;
      this.size = size;
      this.index = index;
    }

    @Override
    @Nullable Object find(Object list) {
      return array.reference(list) instanceof Object[] elements
              && index < elements.length
              && (size == null || index < size.bits(list))
          ? elements[index]
          : PathStep.NONE;
    }
  }

  /** The offsets of the fields of a table's nodes. */
  private record Node(long hash, long key, long value, long next) {
    static Node of(String className, String value) {
      Class<?> type = requireNonNull(Class.forName(Object.class.getModule(), className));
      return new Node(
          RAW.objectFieldOffset(type, "hash"),
          RAW.objectFieldOffset(type, "key"),
          RAW.objectFieldOffset(type, value),
          RAW.objectFieldOffset(type, "next"));
    }
  }

  private static final class ByHash extends Shortcut {
    static final Node PLAIN = Node.of("java.util.HashMap$Node", "value");
    static final Node CONCURRENT = Node.of("java.util.concurrent.ConcurrentHashMap$Node", "val");

    private static final long INT_VALUE = RAW.objectFieldOffset(Integer.class, "value");
    private static final long LONG_VALUE = RAW.objectFieldOffset(Long.class, "value");

    /** A longer chain may have been bent into a ring by a race. */
    private static final int MAX_STEPS = 64;

    private final Field table;
    private final Node nodes;
    private final @Nullable String text;
    private final long number;
    private final int spread;
    private final boolean isConcurrent;

    ByHash(Field table, Node nodes, Object key) {
      this.table = table;
      this.nodes = nodes;
      isConcurrent = nodes.equals(CONCURRENT);
      text = key instanceof String string ? string : null;
      number = key instanceof Long whole ? whole : 0;
      spread = key.hashCode() ^ key.hashCode() >>> 16;
    }

    @Override
    @Nullable Object find(Object map) {
      if (!(table.reference(map) instanceof Object[] slots) || slots.length == 0) {
        return PathStep.NONE;
      }
      Object node = slots[spread & (slots.length - 1)];
      for (int steps = 0; node != null; node = RAW.getReference(node, nodes.next)) {
        // A concurrent map marks so a slot that has moved, or holds a tree.
        if (++steps > MAX_STEPS || (isConcurrent && RAW.getInt(node, nodes.hash) < 0)) {
          return UNDECIDED;
        } else if (isKey(RAW.getReference(node, nodes.key))) {
          return RAW.getReference(node, nodes.value);
        }
      }
      return hashesAlike(slots) ? PathStep.NONE : UNDECIDED;
    }

    private boolean isKey(@Nullable Object key) {
      if (text != null) {
        return key instanceof String string && RawText.equal(string, text);
      }
      return key instanceof Integer
          ? RAW.getInt(key, INT_VALUE) == number
          : key instanceof Long && RAW.getLong(key, LONG_VALUE) == number;
    }

    /**
     * Judges by one key whether the search would have found the literal. It finds no enum's name,
     * no Short or Byte, and no negative Integer, whose hash is not that of the same Long.
     */
    private boolean hashesAlike(Object[] slots) {
      for (int slot = 0; slot < slots.length && slot < MAX_STEPS; slot++) {
        Object node = slots[slot];
        Object key = node == null ? null : RAW.getReference(node, nodes.key);
        if (key instanceof Number && text == null) {
          return key instanceof Long || (key instanceof Integer && number >= 0);
        } else if (key != null) {
          return text == null || !(key instanceof Enum<?>);
        }
      }
      return false;
    }
  }
}
