package dev.borescope.internal.heap.dump;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The classes of a dump, with any that its objects need and it lacks. */
public final class Types {
  /** A type's index must fit in this many bits. */
  public static final int INDEX_BITS = 24;

  static final int MAX_DEPTH = 1000;

  private final Outline outline;
  private final List<Type> all = new ArrayList<>();
  private final Map<String, Type> bootTypes = new HashMap<>();
  private final Long2ObjectOpenHashMap<Type> declared = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectOpenHashMap<Type> ofInstances = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectOpenHashMap<Type> ofObjectArrays = new Long2ObjectOpenHashMap<>();
  private final Type[] ofPrimitiveArrays = new Type[ValueType.CODE_LIMIT];
  private final Type classType;
  private final Type loaderType;

  /**
   * The same arguments give the same indexes.
   *
   * @param uses pairs of a tag and a class key, as {@link Records} has them
   */
  public Types(Body body, long[] classRecords, long[] uses) {
    outline = body.outline;
    for (long at : classRecords) {
      ClassRecord record = new ClassRecord(body, at);
      if (!declared.containsKey(record.id())) {
        declared.put(record.id(), add(outline.className(record.id()), record));
      }
    }
    for (Type type : all) {
      type.parent = declared.get(requireNonNull(type.record).superId());
    }
    all.forEach(this::checkDepth);
    classType = bootType("java.lang.Class");
    loaderType = bootType("java.lang.ClassLoader");
    for (int at = 0; at < uses.length; at += 2) {
      use((int) uses[at], uses[at + 1]);
    }
  }

  public List<Type> all() {
    return Collections.unmodifiableList(all);
  }

  public Type get(int index) {
    return all.get(index);
  }

  public int size() {
    return all.size();
  }

  public Type classType() {
    return classType;
  }

  public Type loaderType() {
    return loaderType;
  }

  /** Finds a class of the boot loader. */
  public @Nullable Type find(String name) {
    return bootTypes.get(name);
  }

  /** The type of an instance or array, by its record's tag and class key. */
  public Type of(int tag, long classKey) {
    return tag == HeapTag.PRIMITIVE_ARRAY
        ? ofPrimitiveArrays[(int) classKey]
        : (tag == HeapTag.INSTANCE ? ofInstances : ofObjectArrays).get(classKey);
  }

  private void use(int tag, long key) {
    if (tag == HeapTag.PRIMITIVE_ARRAY) {
      ofPrimitiveArrays[(int) key] =
          bootType(requireNonNull(ValueType.of((int) key)).keyword() + "[]");
      return;
    }
    Type type = declared.get(key);
    String name = type == null ? outline.className(key) : type.name;
    if (tag == HeapTag.INSTANCE) {
      if (name.endsWith("[]")) {
        throw outline.damaged("an instance has the array class " + name);
      }
      ofInstances.put(key, type == null ? add(name, null) : type);
    } else if (type != null && type.element == ValueType.OBJECT) {
      ofObjectArrays.put(key, type);
    } else {
      // The oldest writers give the class of the elements.
      boolean isArrayName = Type.elementOf(name) == ValueType.OBJECT;
      String arrayName = isArrayName ? name : name + "[]";
      boolean isPrimitive = Type.elementOf(arrayName) != ValueType.OBJECT;
      ofObjectArrays.put(key, add(isPrimitive ? "java.lang.Object[]" : arrayName, null));
    }
  }

  private Type bootType(String name) {
    Type type = bootTypes.get(name);
    return type != null ? type : add(name, null);
  }

  private Type add(String name, @Nullable ClassRecord record) {
    if (all.size() == 1 << INDEX_BITS) {
      throw new BadInputException(
          outline.name + " has more than " + all.size() + " classes; that is Borescope's limit");
    }
    Type type = new Type(all.size(), name, record);
    all.add(type);
    if (type.loaderId() == 0) {
      bootTypes.putIfAbsent(name, type);
    }
    return type;
  }

  private void checkDepth(Type type) {
    int depth = 0;
    for (Type above = type.parent; above != null; above = above.parent) {
      if (++depth > MAX_DEPTH) {
        throw outline.damaged(type.name + " has a cycle of superclasses, or over " + MAX_DEPTH);
      }
    }
  }
}
