package dev.borescope.heap;

import dev.borescope.internal.heap.analysis.Contents;
import dev.borescope.internal.heap.analysis.Labels;
import dev.borescope.internal.heap.analysis.Strings;
import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An instance, array or class in a {@link HeapDump}. It is a small handle, and equal to any other
 * for the same object. Methods cost a few reads of mapped files unless they say otherwise.
 */
public final class HeapObject {
  private final Heap heap;
  private final int object;

  HeapObject(Heap heap, int object) {
    this.heap = heap;
    this.object = object;
  }

  static Optional<HeapObject> of(Heap heap, int object) {
    return object == 0 ? Optional.empty() : Optional.of(new HeapObject(heap, object));
  }

  static Stream<HeapObject> children(Heap heap, int position) {
    Tree tree = heap.tree;
    return IntStream.iterate(position + 1, child -> child < tree.end(position), tree::end)
        .mapToObj(child -> new HeapObject(heap, tree.object(child)));
  }

  /** Its id in the dump, which for HotSpot is its address. */
  public long id() {
    return heap.id(object);
  }

  public HeapClass type() {
    return new HeapClass(heap, heap.type(object));
  }

  /** Whether a root leads to it, by references of any strength. */
  public boolean isReachable() {
    return heap.isReachable(object);
  }

  public long shallowBytes() {
    return heap.graph.shallow(object);
  }

  /** The bytes that would be freed with it, its own included; 0 if it is not reachable. */
  public long retainedBytes() {
    return heap.retained(object);
  }

  /** The nearest object that every path from a root to this one passes through, if there is one. */
  public Optional<HeapObject> dominator() {
    return of(heap, heap.dominator(object));
  }

  /** The objects whose {@link #dominator} this is, in no order. */
  public Stream<HeapObject> dominated() {
    return isReachable() ? children(heap, heap.tree.position(object)) : Stream.empty();
  }

  /**
   * Its fields by name, or the static ones of a class. A value is a boxed primitive, a {@code
   * HeapObject}, or null, which also stands for an object that the dump lacks. A field that a
   * subclass hides is named {@code pkg.Class.field}.
   */
  public Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Field field : heap.fields(object)) {
      values.put(
          values.containsKey(field.name()) ? field.fullName() : field.name(),
          field.slot() < 0
              ? heap.primitive(object, field)
              : orNull(heap.slot(object, field.slot())));
    }
    return Collections.unmodifiableMap(values);
  }

  /** Follows a field. Empty if it is null, a primitive, or not there. */
  public Optional<HeapObject> follow(String field) {
    return fields().get(field) instanceof HeapObject target
        ? Optional.of(target)
        : Optional.empty();
  }

  /** The characters of a string, a string builder or a {@code char[]}, if the dump has them. */
  public Optional<String> text() {
    return Optional.ofNullable(Strings.text(heap, object, Integer.MAX_VALUE));
  }

  /**
   * The elements of an array or of one of the JDK's collections, as {@link #fields} gives values;
   * for a map, a {@link Map.Entry} of such values each. Empty for any other object. A collection is
   * read whole by this call, and a primitive array as its elements are asked for.
   */
  public Optional<List<@Nullable Object>> elements() {
    ValueType element = heap.type(object).element;
    if (element != null && element != ValueType.OBJECT) {
      return heap.body.hasValues(heap.record(object))
          ? Optional.of(view((int) heap.arrayLength(object), at -> heap.element(object, at)))
          : Optional.empty();
    }
    Contents contents = Contents.of(heap, object, Integer.MAX_VALUE);
    if (contents == null) {
      return Optional.empty();
    }
    return Optional.of(
        view(
            contents.keys.size(),
            at ->
                contents.isMap()
                    ? new AbstractMap.SimpleImmutableEntry<@Nullable Object, @Nullable Object>(
                        orNull(contents.keys.getInt(at)), orNull(contents.values.getInt(at)))
                    : orNull(contents.keys.getInt(at))));
  }

  /**
   * The objects, reachable or not, with this one in a field, an element or a local variable. The
   * first call for a dump reads all its references, and stores the result beside the index.
   */
  public List<HeapObject> referrers() {
    return heap.referrers()
        .of(object)
        .intStream()
        .mapToObj(owner -> new HeapObject(heap, owner))
        .toList();
  }

  /**
   * A shortest path, from a root to this object, both included. It avoids weak and soft references
   * if it can, and is empty if this is not reachable.
   */
  public List<HeapObject> pathFromRoot() {
    List<HeapObject> path = new ArrayList<>();
    for (int at = isReachable() ? object : 0; at != 0; at = heap.paths.before(at)) {
      path.add(new HeapObject(heap, at));
    }
    Collections.reverse(path);
    return Collections.unmodifiableList(path);
  }

  /** Whether some path to it has no weak, soft, phantom or final reference. */
  public boolean isStronglyReachable() {
    return heap.paths.isStrong(object);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HeapObject that && that.heap == heap && that.object == object;
  }

  @Override
  public int hashCode() {
    return object;
  }

  /** Such as {@code java.lang.Thread "main" 0x7ff0a1c8}. */
  @Override
  public String toString() {
    return Labels.title(heap.type(object).name, Labels.name(heap, object))
        + " "
        + Labels.id(heap, object);
  }

  private @Nullable Object orNull(int target) {
    return of(heap, target).orElse(null);
  }

  private static List<@Nullable Object> view(int size, IntFunction<@Nullable Object> element) {
    return new AbstractList<@Nullable Object>() {
      @Override
      public @Nullable Object get(int index) {
        return element.apply(Objects.checkIndex(index, size));
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
