package dev.borescope.heap;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class in a {@link HeapDump}. Counts and sizes are of its own reachable instances. */
public final class HeapClass {
  private final Heap heap;
  private final Type type;

  HeapClass(Heap heap, Type type) {
    this.heap = heap;
    this.type = type;
  }

  /** Such as {@code java.util.Map$Entry} or {@code byte[]}. */
  public String name() {
    return type.name;
  }

  /** Empty for {@code Object}, and if the dump lacks it. */
  public Optional<HeapClass> superclass() {
    return Optional.ofNullable(type.parent()).map(parent -> new HeapClass(heap, parent));
  }

  /** The boot loader is an invented object with id 0. */
  public HeapObject loader() {
    return new HeapObject(heap, heap.loaderOf(type));
  }

  /** The class as an object, whose fields are its static ones. */
  public HeapObject classObject() {
    return new HeapObject(heap, heap.graph.classObject(type.index));
  }

  public long instanceCount() {
    return heap.histogram.count(type.index);
  }

  public long shallowBytes() {
    return heap.histogram.shallow(type.index);
  }

  /** What its instances retain each on its own, with nothing counted twice. */
  public long retainedBytes() {
    return heap.histogram.retained(type.index);
  }

  /** Without those of subclasses. Running the stream scans all objects. */
  public Stream<HeapObject> instances() {
    return IntStream.range(1, heap.graph.size)
        .filter(object -> heap.graph.type(object) == type.index && heap.isReachable(object))
        .mapToObj(object -> new HeapObject(heap, object));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HeapClass that && that.type == type;
  }

  @Override
  public int hashCode() {
    return type.index;
  }

  @Override
  public String toString() {
    return type.name;
  }
}
