package dev.borescope.internal.heap.dump;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class. Its fields are decoded on first use, which is safe from any thread. */
public final class Type {
  /** A class object's references are its superclass, its loader, then its static fields. */
  public static final int SUPER_SLOT = 0;

  public static final int LOADER_SLOT = 1;
  public static final int FIRST_STATIC_SLOT = 2;

  static final String STACK_CHUNK = "jdk.internal.vm.StackChunk";

  public final int index;
  public final String name;

  /** That of an array's elements, and null for any other class. */
  public final @Nullable ValueType element;

  /** Null if the dump lacks the class, so that it was invented. */
  final @Nullable ClassRecord record;

  @Nullable Type parent;

  // Immutable lists, so a race only repeats the work.
  private @Nullable List<Field> fields;
  private @Nullable List<Field> references;
  private @Nullable List<Field> statics;

  Type(int index, String name, @Nullable ClassRecord record) {
    this.index = index;
    this.name = name;
    this.record = record;
    this.element = elementOf(name);
  }

  public @Nullable Type parent() {
    return parent;
  }

  public boolean isArray() {
    return element != null;
  }

  public boolean isInvented() {
    return record == null;
  }

  public long classId() {
    return record == null ? 0 : record.id();
  }

  /** Zero for the boot loader. */
  public long loaderId() {
    return record == null ? 0 : record.loaderId();
  }

  /** Where the class's record is, or -1. */
  public long offset() {
    return record == null ? -1 : record.at;
  }

  public boolean isA(String className) {
    for (Type type = this; type != null; type = type.parent) {
      if (type.name.equals(className)) {
        return true;
      }
    }
    return false;
  }

  /** The instance fields: its own, then each superclass's. */
  public List<Field> fields() {
    List<Field> known = fields;
    if (known == null) {
      List<Field> all = new ArrayList<>();
      for (Type type = this; type != null && type.record != null; type = type.parent) {
        type.record.addFields(type.name, all);
      }
      fields = known = List.copyOf(all);
    }
    return known;
  }

  /** The instance fields that are references, by slot. */
  public List<Field> references() {
    List<Field> known = references;
    if (known == null) {
      List<Field> all = new ArrayList<>(fields());
      all.removeIf(field -> field.slot() < 0);
      references = known = List.copyOf(all);
    }
    return known;
  }

  public List<Field> statics() {
    List<Field> known = statics;
    if (known == null) {
      statics = known = record == null ? List.of() : List.copyOf(record.statics(name));
    }
    return known;
  }

  /**
   * Finds an instance field for code that knows the JDK's classes, so the topmost of that name
   * wins: a subclass may hide it.
   */
  public @Nullable Field field(String fieldName) {
    List<Field> all = fields();
    for (int at = all.size() - 1; at >= 0; at--) {
      if (all.get(at).name().equals(fieldName)) {
        return all.get(at);
      }
    }
    return null;
  }

  /** If this is the class of stack chunks, the field that says how many words each one holds. */
  public @Nullable Field stackWords() {
    Field words = name.equals(STACK_CHUNK) ? field("size") : null;
    return words != null && words.type() == ValueType.INT ? words : null;
  }

  /** The instance fields that this class adds. */
  List<Field> ownFields() {
    return fields().subList(0, fields().size() - (parent == null ? 0 : parent.fields().size()));
  }

  /** Null unless the name is that of an array class. */
  static @Nullable ValueType elementOf(String name) {
    if (!name.endsWith("[]")) {
      return null;
    }
    return switch (name) {
      case "boolean[]" -> ValueType.BOOLEAN;
      case "char[]" -> ValueType.CHAR;
      case "float[]" -> ValueType.FLOAT;
      case "double[]" -> ValueType.DOUBLE;
      case "byte[]" -> ValueType.BYTE;
      case "short[]" -> ValueType.SHORT;
      case "int[]" -> ValueType.INT;
      case "long[]" -> ValueType.LONG;
      default -> ValueType.OBJECT;
    };
  }
}
