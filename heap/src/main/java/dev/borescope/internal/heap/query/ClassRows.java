package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.analysis.Strings;
import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.h2.value.TypeInfo;
import org.h2.value.ValueBigint;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/**
 * The reachable objects of a class, with a column for each field. A dump does not give the types of
 * references, so a column's type is that of all the values in it.
 */
final class ClassRows implements Rows<Integer> {
  private final Cells cells;
  private final Heap heap;
  private final boolean[] wanted;

  /** The class, in each loader that defines it, and any subclasses. */
  private final List<Type> types;

  private final List<Attribute<Integer>> attributes = new ArrayList<>();
  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable IntArrayList objects;

  ClassRows(Cells cells, boolean[] wanted) {
    this.cells = cells;
    this.wanted = wanted;
    heap = cells.heap;
    types = heap.types.all().stream().filter(type -> wanted[type.index]).toList();
    attributes.add(new Attribute<>(unique("this"), TypeInfo.TYPE_VARCHAR, cells::id, this::only));
    if (types.stream().allMatch(Type::isArray)) {
      attributes.add(
          new Attribute<>(
              unique("length"),
              TypeInfo.TYPE_BIGINT,
              array -> ValueBigint.get(heap.arrayLength(array))));
    }
    Set<String> seen = new TreeSet<>();
    for (Type top : tops()) {
      for (Field field : top.fields()) {
        if (seen.add(field.fullName())) {
          attributes.add(attribute(top, field));
        }
      }
    }
  }

  @Override
  public List<Attribute<Integer>> attributes() {
    return attributes;
  }

  @Override
  public Iterator<Integer> scan() {
    return objects().iterator();
  }

  @Override
  public long estimate() {
    return types.stream().mapToLong(type -> heap.histogram.count(type.index)).sum();
  }

  @Override
  public Cells cells() {
    return cells;
  }

  private List<Type> tops() {
    return types.stream()
        .filter(type -> type.parent() == null || !wanted[type.parent().index])
        .toList();
  }

  private Iterator<Integer> only(int object) {
    return wanted[heap.graph.type(object)]
        ? Collections.singleton(object).iterator()
        : Collections.emptyIterator();
  }

  private IntArrayList objects() {
    if (objects == null) {
      IntArrayList found = new IntArrayList((int) estimate());
      heap.forEachReachable(wanted, found::add);
      objects = found;
    }
    return objects;
  }

  private Attribute<Integer> attribute(Type top, Field declared) {
    // SQL ignores case, and a subclass may hide a field.
    String name = unique(names.contains(declared.name()) ? declared.fullName() : declared.name());
    if (Strings.isText(top) && declared.name().equals("value")) {
      return new Attribute<>(
          name, TypeInfo.TYPE_VARCHAR, string -> cells.reference(string, TypeInfo.TYPE_VARCHAR));
    }
    @Nullable Field[] byType = new Field[heap.types.size()];
    for (Type type : types) {
      // A class object's record has no instance fields.
      for (Field field : type.equals(heap.types.classType()) ? List.<Field>of() : type.fields()) {
        if (field.name().equals(declared.name()) && field.owner().equals(declared.owner())) {
          byType[type.index] = field;
        }
      }
    }
    TypeInfo type = typeOf(byType);
    return new Attribute<>(
        name,
        type,
        object -> {
          Field field = byType[heap.graph.type(object)];
          if (field == null || heap.record(object) < 0) {
            return ValueNull.INSTANCE;
          }
          return field.slot() < 0
              ? Cells.of(heap.primitive(object, field), type)
              : cells.reference(heap.slot(object, field.slot()), type);
        });
  }

  private String unique(String name) {
    String free = name;
    while (!names.add(free)) {
      free += "_";
    }
    return free;
  }

  /** Reads until the first text or id, so through all rows only if they have numbers or nulls. */
  private TypeInfo typeOf(@Nullable Field[] byType) {
    TypeInfo type = TypeInfo.TYPE_NULL;
    boolean hasReferences = false;
    for (Type each : types) {
      Field field = byType[each.index];
      if (field != null && field.slot() < 0) {
        // Any bytes will do for a value of the right class.
        type = Cells.common(type, Cells.typeOf(field.type().read(heap.body.bytes, 0)));
      }
      hasReferences |= field != null && field.slot() >= 0;
    }
    IntArrayList all = hasReferences ? objects() : IntArrayList.of();
    for (int at = 0; at < all.size() && !type.equals(TypeInfo.TYPE_VARCHAR); at++) {
      int object = all.getInt(at);
      Field field = byType[heap.graph.type(object)];
      int target = field == null || field.slot() < 0 ? 0 : heap.slot(object, field.slot());
      if (target != 0) {
        type = Cells.common(type, Cells.typeOf(cells.values.of(target, 0)));
      }
    }
    return type;
  }
}
