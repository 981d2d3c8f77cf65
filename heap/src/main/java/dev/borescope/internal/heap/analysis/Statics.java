package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import org.jspecify.annotations.Nullable;

/** Reads static fields. Each gives 0 if the class or the field is absent. */
final class Statics {
  private Statics() {}

  static int object(Heap heap, @Nullable Type type, String name) {
    Field field = field(type, name);
    return type == null || field == null || field.slot() < 0
        ? 0
        : heap.slot(heap.graph.classObject(type.index), field.slot());
  }

  static long number(Heap heap, @Nullable Field field) {
    return field != null
            && field.slot() < 0
            && field.type().read(heap.body.bytes, field.offset()) instanceof Number number
        ? number.longValue()
        : 0;
  }

  static @Nullable Field field(@Nullable Type type, String name) {
    if (type != null) {
      for (Field field : type.statics()) {
        if (field.name().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }
}
