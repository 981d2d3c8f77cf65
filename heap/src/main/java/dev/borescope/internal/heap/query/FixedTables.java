package dev.borescope.internal.heap.query;

import static java.util.stream.Collectors.joining;
import static org.h2.value.TypeInfo.TYPE_BIGINT;
import static org.h2.value.TypeInfo.TYPE_BOOLEAN;
import static org.h2.value.TypeInfo.TYPE_VARCHAR;

import dev.borescope.internal.heap.analysis.CollectionRows;
import dev.borescope.internal.heap.analysis.Labels;
import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.analysis.Threads;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.query.References.Reference;
import dev.borescope.internal.heap.query.Rows.Attribute;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.value.TypeInfo;
import org.jspecify.annotations.Nullable;

/** The tables that are no class's. */
final class FixedTables {
  static final List<String> NAMES =
      List.of("classes", "objects", "threads", "map_entries", "elements", "refs");

  private record Listed<R>(
      Cells cells, long estimate, Supplier<Stream<R>> all, List<Attribute<R>> attributes)
      implements Rows<R> {
    @Override
    public Iterator<R> scan() {
      return all.get().iterator();
    }
  }

  private final Cells cells;
  private final Heap heap;

  private FixedTables(Cells cells) {
    this.cells = cells;
    heap = cells.heap;
  }

  static Rows<?> rows(String name, Cells cells) {
    FixedTables tables = new FixedTables(cells);
    return switch (name) {
      case "classes" -> tables.classes();
      case "objects" -> tables.objects();
      case "threads" -> tables.threads();
      case "map_entries" -> tables.mapEntries();
      case "elements" -> tables.elements();
      case "refs" -> tables.references();
      default -> throw new IllegalArgumentException(name);
    };
  }

  private Rows<Type> classes() {
    return new Listed<>(
        cells,
        heap.types.size(),
        () -> heap.types.all().stream().filter(type -> heap.isReachable(classObject(type))),
        List.of(
            key("this", this::classObject, object -> Stream.ofNullable(heap.described(object))),
            plain("name", TYPE_VARCHAR, type -> type.name),
            id("superclass", type -> classObject(type.parent())),
            id("loader", heap::loaderOf),
            plain("objects", TYPE_BIGINT, type -> heap.histogram.count(type.index)),
            plain("shallow", TYPE_BIGINT, type -> heap.histogram.shallow(type.index)),
            plain("retained", TYPE_BIGINT, type -> heap.histogram.retained(type.index))));
  }

  private Rows<Integer> objects() {
    return new Listed<>(
        cells,
        heap.reachableCount(),
        () -> reachable().boxed(),
        List.of(
            key("this", object -> object, Stream::of),
            plain("class", TYPE_VARCHAR, object -> heap.type(object).name),
            plain("shallow", TYPE_BIGINT, heap.graph::shallow),
            plain("retained", TYPE_BIGINT, heap::retained)));
  }

  private Rows<Threads.JavaThread> threads() {
    List<Threads.JavaThread> all = Threads.of(heap, Integer.MAX_VALUE).threads();
    return new Listed<>(
        cells,
        all.size(),
        all::stream,
        List.of(
            id("this", it -> Selection.object(heap, it.thread().id())),
            plain("name", TYPE_VARCHAR, it -> it.thread().name()),
            plain("class", TYPE_VARCHAR, it -> it.thread().className()),
            plain("virtual", TYPE_BOOLEAN, Threads.JavaThread::virtual),
            plain("retained", TYPE_BIGINT, it -> it.thread().retainedBytes()),
            plain("thread_locals", TYPE_BIGINT, Threads.JavaThread::threadLocalBytes),
            plain("frame", TYPE_VARCHAR, it -> frames(it).findFirst().orElse(null)),
            plain("stack", TYPE_VARCHAR, it -> frames(it).collect(joining("\n")))));
  }

  private Rows<CollectionRows.Entry> mapEntries() {
    CollectionRows entries = new CollectionRows(heap, true);
    return new Listed<>(
        cells,
        heap.reachableCount(),
        () -> entries.inAll(reachable()),
        List.of(
            key("map", CollectionRows.Entry::owner, entries::in),
            reference("key", CollectionRows.Entry::key),
            reference("value", CollectionRows.Entry::value)));
  }

  private Rows<CollectionRows.Entry> elements() {
    CollectionRows entries = new CollectionRows(heap, false);
    return new Listed<>(
        cells,
        heap.reachableCount(),
        () -> entries.inAll(reachable()),
        List.of(
            key("collection", CollectionRows.Entry::owner, entries::in),
            plain("index", TYPE_BIGINT, CollectionRows.Entry::index),
            reference("value", CollectionRows.Entry::value)));
  }

  private Rows<Reference> references() {
    References references = new References(heap);
    return new Listed<>(
        cells,
        2L * heap.reachableCount(),
        () -> reachable().boxed().flatMap(references::from),
        List.of(
            key("source", Reference::source, references::from),
            plain("field", TYPE_VARCHAR, it -> Labels.slotName(heap, it.source(), it.slot())),
            key(
                "target",
                Reference::target,
                target ->
                    cells
                        .referrers(target)
                        .boxed()
                        .flatMap(source -> references.between(source, target))),
            plain(
                "weak",
                TYPE_BOOLEAN,
                it -> it.slot() == heap.graph.weakSlot(heap.graph.type(it.source())))));
  }

  private static Stream<String> frames(Threads.JavaThread thread) {
    return thread.frames().stream().map(Threads.Frame::name).filter(name -> !name.isEmpty());
  }

  private IntStream reachable() {
    return IntStream.range(1, heap.graph.size).filter(heap::isReachable);
  }

  private int classObject(@Nullable Type type) {
    return type == null ? 0 : heap.graph.classObject(type.index);
  }

  private <R> Attribute<R> key(String name, ToIntFunction<R> object, IntFunction<Stream<R>> rows) {
    return new Attribute<>(
        name,
        TYPE_VARCHAR,
        row -> cells.id(object.applyAsInt(row)),
        wanted -> rows.apply(wanted).iterator());
  }

  private <R> Attribute<R> id(String name, ToIntFunction<R> object) {
    return new Attribute<>(name, TYPE_VARCHAR, row -> cells.id(object.applyAsInt(row)));
  }

  private <R> Attribute<R> reference(String name, ToIntFunction<R> object) {
    return new Attribute<>(
        name, TYPE_VARCHAR, row -> cells.reference(object.applyAsInt(row), TYPE_VARCHAR));
  }

  private static <R> Attribute<R> plain(
      String name, TypeInfo type, Function<R, @Nullable Object> value) {
    return new Attribute<>(name, type, row -> Cells.of(value.apply(row), type));
  }
}
