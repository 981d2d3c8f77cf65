package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.RootKind;
import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.RootRecords;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names objects, and the references between them. */
public final class Labels {
  // A link is a slot that has a field's name, or one of these.
  static final int ELEMENT = -1;
  static final int CLASS = -2;
  static final int LOCAL = -3;
  static final int NONE = -4;

  private static final int NAME_LENGTH = 200;

  private Labels() {}

  public static String id(Heap heap, int object) {
    return "0x" + Long.toHexString(heap.id(object));
  }

  public static String title(String className, @Nullable String name) {
    if (name == null) {
      return className;
    }
    return className.equals("java.lang.Class") ? "class " + name : className + " \"" + name + "\"";
  }

  /** The name of a class, a thread or a class loader, and null for anything else. */
  public static @Nullable String name(Heap heap, int object) {
    Type described = heap.described(object);
    if (described != null) {
      return described.name;
    }
    if (object == heap.bootLoader()) {
      return "boot";
    }
    if (!isThreadOrLoader(heap.type(object))) {
      return null;
    }
    String name = Strings.text(heap, heap.follow(object, "name"), NAME_LENGTH);
    return name == null || name.isEmpty() ? null : name;
  }

  static boolean isThreadOrLoader(Type type) {
    return type.isA("java.lang.Thread") || type.isA("java.lang.ClassLoader");
  }

  /** Equal for objects of one class, but each class object has its own. */
  static int likeness(Heap heap, int object) {
    Type described = heap.described(object);
    return described == null ? heap.graph.type(object) : heap.types.size() + described.index;
  }

  /** Packs what tells apart the children of a node in a tree of likenesses and links. */
  static long childKey(int node, int link, int likeness) {
    return ((long) node << 20 | ((link - NONE) & 0xFFFFF)) << (Types.INDEX_BITS + 1) | likeness;
  }

  /** Returns the slot of the field that holds an object, a strong one if possible, or NONE. */
  static int fieldSlot(Heap heap, int owner, int target) {
    Type type = heap.type(owner);
    long first = heap.graph.firstSlot(owner);
    int fields = heap.described(owner) != null ? Integer.MAX_VALUE : type.references().size();
    int found = NONE;
    for (int slot = 0; slot < fields && heap.graph.slot(first + slot) >= 0; slot++) {
      if (heap.graph.slot(first + slot) == target) {
        found = slot;
        if (slot != heap.graph.weakSlot(type.index)) {
          break;
        }
      }
    }
    return found;
  }

  /** Says how one object refers to another, given that it does. NONE if the owner is 0. */
  static int link(Heap heap, int owner, int target) {
    if (owner == 0) {
      return NONE;
    }
    int slot = fieldSlot(heap, owner, target);
    if (slot != NONE) {
      return slot;
    }
    if (target == heap.graph.classObject(heap.graph.type(owner))) {
      return CLASS;
    }
    return heap.type(owner).isArray() ? ELEMENT : LOCAL;
  }

  static boolean isWeak(Heap heap, int owner, int link) {
    return link >= 0 && link == heap.graph.weakSlot(heap.graph.type(owner));
  }

  /** What is no field is in brackets of some kind. */
  static String linkName(Heap heap, int owner, int link) {
    if (link < 0) {
      return link == ELEMENT ? "[]" : link == CLASS ? "<class>" : link == LOCAL ? "<local>" : "";
    }
    Type described = heap.described(owner);
    if (described == null) {
      return heap.type(owner).references().get(link).name();
    }
    if (link < Type.FIRST_STATIC_SLOT) {
      return link == Type.SUPER_SLOT ? "<superclass>" : "<loader>";
    }
    for (Field field : described.statics()) {
      if (field.slot() == link) {
        return field.name();
      }
    }
    throw new IllegalArgumentException(described.name + " has no slot " + link);
  }

  /** Names one of an object's slots, with no search. */
  public static String slotName(Heap heap, int owner, int slot) {
    Type type = heap.type(owner);
    if (type.isArray()) {
      return "[" + slot + "]";
    }
    boolean isField = heap.described(owner) != null || slot < type.references().size();
    return linkName(heap, owner, isField ? slot : LOCAL);
  }

  /** Names a reference with its index or its frame, which takes a search. */
  public static String reference(Heap heap, int owner, int target) {
    int link = link(heap, owner, target);
    if (link == ELEMENT) {
      return "[" + heap.graph.slotOf(owner, target) + "]";
    }
    return link == LOCAL ? local(heap, owner, target) : linkName(heap, owner, link);
  }

  /** Says why an object is a root. */
  public static String rootKind(Heap heap, int object) {
    RootRecords rows = heap.rootRecords;
    for (int row = 0; row < rows.size(); row++) {
      if (rows.object(row) == object && !rows.isLocal(row)) {
        return rows.kind(row).label();
      }
    }
    return "holder lost in the cut";
  }

  private static String local(Heap heap, int thread, int target) {
    RootRecords rows = heap.rootRecords;
    int threadRow = -1;
    for (int row = 0; row < rows.size(); row++) {
      if (rows.object(row) == thread && rows.kind(row) == RootKind.THREAD) {
        threadRow = row;
      } else if (threadRow >= 0
          && rows.object(row) == target
          && rows.isLocal(row)
          && rows.threadSerial(row) == rows.threadSerial(threadRow)) {
        List<StackFrame> stack = heap.outline.trace(rows.place(threadRow));
        if (rows.place(row) >= 0 && rows.place(row) < stack.size()) {
          return "<local in " + stack.get(rows.place(row)) + ">";
        }
      }
    }
    return "<local>";
  }
}
