package dev.borescope.internal.agent.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one of the JDK's collections keeps its elements, in JDK 17 to 25.
 *
 * @param size the path of the field that counts them; empty if the form tells, or nothing does
 * @param fields as the form says
 */
record Storage(Form form, String size, List<String> fields) {
  /** How the fields lead to the elements. */
  enum Form {
    /** Another collection, or a map's keys. */
    WRAPPER,

    /** Another map's values. */
    VALUES,

    /** An array, and perhaps the first element's index, from which it may wrap around. */
    ARRAY,

    /** An array with gaps. A map's has keys and values in turn. */
    SPARSE,

    /** The elements themselves, or a key and a value. */
    SLOTS,

    /** The first node, then a node's link, its element and in a map its value. */
    LINKED,

    /** The same, where a node that has none is a head or was removed. */
    LINKED_WITH_GAPS,

    /** A table of chains, then the name of a node's value. */
    HASHED,
    TREE,
    ENUM_MAP,
    ENUM_SET
  }

  private static final Map<String, Storage> BY_CLASS = new HashMap<>();

  static {
    add(Form.WRAPPER, "", "map", "HashSet Properties concurrent.ConcurrentHashMap$KeySetView");
    add(Form.WRAPPER, "", "m", "TreeSet TreeMap$KeySet concurrent.ConcurrentSkipListSet");
    add(Form.WRAPPER, "", "m", "Collections$SetFromMap Collections$UnmodifiableMap");
    add(Form.WRAPPER, "", "m", "Collections$SynchronizedMap Collections$CheckedMap");
    add(Form.WRAPPER, "", "c", "Collections$UnmodifiableCollection Collections$CheckedCollection");
    add(Form.WRAPPER, "", "c", "Collections$SynchronizedCollection");
    add(Form.WRAPPER, "", "al", "concurrent.CopyOnWriteArraySet");
    add(Form.WRAPPER, "", "this$0", "HashMap$KeySet LinkedHashMap$LinkedKeySet");
    add(Form.VALUES, "", "this$0", "HashMap$Values LinkedHashMap$LinkedValues TreeMap$Values");
    add(Form.VALUES, "", "map", "concurrent.ConcurrentHashMap$ValuesView");
    add(Form.ARRAY, "size", "elementData", "ArrayList");
    add(Form.ARRAY, "size", "root.elementData offset", "ArrayList$SubList");
    add(Form.ARRAY, "elementCount", "elementData", "Vector");
    add(Form.ARRAY, "size", "queue", "PriorityQueue concurrent.PriorityBlockingQueue");
    add(Form.ARRAY, "", "a", "Arrays$ArrayList");
    add(Form.ARRAY, "", "array", "concurrent.CopyOnWriteArrayList");
    add(Form.ARRAY, "", "elements", "ImmutableCollections$ListN");
    add(Form.ARRAY, "", "elements head tail", "ArrayDeque");
    add(Form.ARRAY, "count", "items takeIndex", "concurrent.ArrayBlockingQueue");
    add(Form.SPARSE, "size", "elements", "ImmutableCollections$SetN");
    add(Form.SPARSE, "size", "table", "ImmutableCollections$MapN IdentityHashMap");
    add(Form.SLOTS, "", "e0 e1", "ImmutableCollections$List12 ImmutableCollections$Set12");
    add(Form.SLOTS, "", "k0 v0", "ImmutableCollections$Map1");
    add(Form.SLOTS, "", "element", "Collections$SingletonList Collections$SingletonSet");
    add(Form.SLOTS, "", "k v", "Collections$SingletonMap");
    add(Form.SLOTS, "", "", "Collections$EmptyList Collections$EmptySet Collections$EmptyMap");
    add(Form.LINKED, "size", "first next item", "LinkedList");
    add(Form.LINKED, "size", "head after key value", "LinkedHashMap");
    add(Form.LINKED_WITH_GAPS, "count.value", "head next item", "concurrent.LinkedBlockingQueue");
    add(Form.LINKED_WITH_GAPS, "count", "first next item", "concurrent.LinkedBlockingDeque");
    add(Form.LINKED_WITH_GAPS, "", "head next item", "concurrent.ConcurrentLinkedQueue");
    add(Form.LINKED_WITH_GAPS, "", "head.node next key val", "concurrent.ConcurrentSkipListMap");
    add(Form.HASHED, "size", "table value", "HashMap");
    add(Form.HASHED, "count", "table value", "Hashtable");
    add(Form.HASHED, "baseCount", "table val", "concurrent.ConcurrentHashMap");
    add(Form.TREE, "size", "root", "TreeMap");
    add(Form.ENUM_MAP, "size", "vals keyUniverse", "EnumMap");
    add(Form.ENUM_SET, "", "elements universe", "RegularEnumSet");
  }

  /** That of the class or of its nearest superclass; null if none has one. */
  static @Nullable Storage of(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      Storage storage = BY_CLASS.get(owner.getName());
      if (storage != null) {
        return storage;
      }
    }
    return null;
  }

  String field(int index) {
    return fields.get(index);
  }

  private static void add(Form form, String size, String fields, String classes) {
    List<String> names = fields.isEmpty() ? List.of() : List.of(fields.split(" ", 0));
    for (String name : classes.split(" ", 0)) {
      BY_CLASS.put("java.util." + name, new Storage(form, size, names));
    }
  }
}
