package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import org.jspecify.annotations.Nullable;

/**
 * One object, as results show it.
 *
 * @param name that of the class, thread or class loader that it is
 */
public record Item(
    String id, String className, @Nullable String name, long shallowBytes, long retainedBytes) {
  static Item of(Heap heap, int object) {
    return new Item(
        Labels.id(heap, object),
        heap.type(object).name,
        Labels.name(heap, object),
        heap.graph.shallow(object),
        heap.retained(object));
  }

  public String title() {
    return Labels.title(className, name);
  }
}
