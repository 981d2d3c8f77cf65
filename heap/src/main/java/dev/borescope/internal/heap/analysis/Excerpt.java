package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a dump that a page has room for: those that results name, the largest of each
 * class, what those refer to, and what leads to all of them from the roots.
 */
public record Excerpt(List<Entry> entries) {
  /** A target or holder that is not in the excerpt. */
  public static final int ABSENT = -1;

  private static final int MOST_OBJECTS = 20_000;
  private static final int MOST_OF_TREE = 4_000;
  private static final int MOST_OF_CLASSES = 6_000;
  private static final int OF_ONE_CLASS = 5;
  private static final int ELEMENTS = 10;
  private static final int FIELDS = 200;

  /** So many references are followed from a named object before any other object is added. */
  private static final int NEAR_OBJECTS = 4_000;

  /** Of a longer path, as through a linked list, only so many objects are kept at each end. */
  private static final int END_STEPS = 20;

  /** Finding an element's index takes a search of its array. */
  private static final int MOST_SEARCHED = 1 << 16;

  /**
   * One object.
   *
   * @param size that of an array or a collection, or -1
   * @param value empty unless values were asked for
   * @param holder the place of the object before it on the shortest path from a root
   * @param reference how the holder refers to it or, if it has none, why it is a root
   * @param skipped the objects between it and that holder
   */
  public record Entry(
      Item item,
      long size,
      String value,
      int holder,
      String reference,
      int skipped,
      List<Member> members) {}

  /**
   * A field or an element.
   *
   * @param target the place of the object that it refers to
   * @param text without a target: a value, a primitive's type, or the absent object's class and id
   */
  public record Member(String name, int target, String text) {}

  /**
   * Scans the dominator tree once. The rest costs as much as the objects that are kept.
   *
   * @param ids of the objects that must be there
   * @param tree whose larger rows should be there
   */
  public static Excerpt of(Heap heap, List<String> ids, Branch tree, boolean showsValues) {
    Builder builder = new Builder(heap, showsValues);
    ids.forEach(id -> builder.add(Selection.object(heap, id)));
    builder.spread(NEAR_OBJECTS);
    List<Branch> rows = new ArrayList<>(tree.children());
    for (int at = 0; at < rows.size(); at++) {
      rows.addAll(rows.get(at).children());
    }
    rows.sort(Comparator.comparingLong(Branch::retainedBytes).reversed());
    int limit = builder.objects.size() + MOST_OF_TREE;
    for (int at = 0; at < rows.size() && builder.objects.size() < limit; at++) {
      builder.add(Selection.object(heap, requireNonNull(rows.get(at).id())));
    }
    builder.addLargestOfClasses();
    builder.spread(MOST_OBJECTS);
    return new Excerpt(builder.objects.intStream().mapToObj(builder::entry).toList());
  }

  private record Link(int holder, int skipped) {}

  private record Reference(String name, int object) {}

  private static final class Builder {
    final IntArrayList objects = new IntArrayList();

    private final Int2IntOpenHashMap places = new Int2IntOpenHashMap();
    private final List<Link> links = new ArrayList<>();
    private final Heap heap;
    private final @Nullable Values values;

    /** How many of the objects have had their references followed. */
    private int followed;

    /** Each object of a long list would walk all of it again. */
    private long stepsLeft;

    Builder(Heap heap, boolean showsValues) {
      this.heap = heap;
      values = showsValues ? new Values(heap) : null;
      places.defaultReturnValue(ABSENT);
      stepsLeft = 20L * heap.graph.size;
    }

    /** Adds an object after its path, so that a holder always comes first. */
    void add(int object) {
      if (object == 0 || !heap.isReachable(object) || stepsLeft < 0) {
        return;
      }
      IntArrayList path = new IntArrayList();
      int holder = object;
      for (; holder != 0 && !places.containsKey(holder); holder = heap.paths.before(holder)) {
        path.add(holder);
      }
      stepsLeft -= path.size();
      int skipped = 0;
      for (int at = path.size() - 1; at >= 0; at--) {
        if (at >= END_STEPS && at < path.size() - END_STEPS) {
          skipped++;
          continue;
        }
        links.add(new Link(places.get(holder), skipped));
        holder = path.getInt(at);
        places.put(holder, objects.size());
        objects.add(holder);
        skipped = 0;
      }
    }

    /** Follows references, breadth first. */
    void spread(int limit) {
      for (; followed < objects.size() && objects.size() < limit; followed++) {
        int object = objects.getInt(followed);
        // A class loader would bring all its classes, and a string only its bytes.
        if (!Strings.isText(heap.type(object)) && !heap.type(object).isA("java.lang.ClassLoader")) {
          elements(object).forEach(element -> add(element.object));
          for (Field field : fields(object)) {
            add(field.slot() < 0 ? 0 : heap.slot(object, field.slot()));
          }
        }
      }
    }

    /** Each class has its largest before any has a second, and the larger classes go first. */
    void addLargestOfClasses() {
      Tree tree = heap.tree;
      int[][] largest = new int[heap.types.size()][OF_ONE_CLASS];
      long[] least = new long[largest.length];
      for (int position = 1, end = tree.end(Tree.TOP); position < end; position++) {
        int type = tree.type(position);
        long bytes = tree.retained(position);
        if (bytes > least[type]) {
          int[] kept = largest[type];
          int at = OF_ONE_CLASS - 1;
          for (;
              at > 0 && (kept[at - 1] == Tree.TOP || tree.retained(kept[at - 1]) < bytes);
              at--) {
            kept[at] = kept[at - 1];
          }
          kept[at] = position;
          least[type] =
              kept[OF_ONE_CLASS - 1] == Tree.TOP ? 0 : tree.retained(kept[OF_ONE_CLASS - 1]);
        }
      }
      List<Type> types = new ArrayList<>(heap.types.all());
      Ownership ownership = heap.opening.ownership();
      types.sort(
          Comparator.comparing((Type type) -> !ownership.isApplication(type.name))
              .thenComparingLong(type -> -heap.histogram.shallow(type.index)));
      int limit = objects.size() + MOST_OF_CLASSES;
      for (int rank = 0; rank < OF_ONE_CLASS; rank++) {
        for (int at = 0; at < types.size() && objects.size() < limit; at++) {
          Type type = types.get(at);
          add(tree.object(largest[type.index][rank]));
          if (rank == 0 && !type.statics().isEmpty() && ownership.isApplication(type.name)) {
            add(heap.graph.classObject(type.index));
          }
        }
      }
    }

    Entry entry(int object) {
      Link link = links.get(places.get(object));
      Long size = Capacity.sizeOrLength(heap, object);
      List<Member> members = new ArrayList<>();
      elements(object).forEach(element -> members.add(member(element.name, element.object)));
      for (Field field : fields(object)) {
        members.add(
            field.slot() >= 0
                ? member(field.name(), heap.slot(object, field.slot()))
                : new Member(field.name(), ABSENT, primitive(object, field)));
      }
      return new Entry(
          Item.of(heap, object),
          size == null ? -1 : size,
          literal(object),
          link.holder,
          reference(object),
          link.skipped,
          members);
    }

    private String reference(int object) {
      int owner = heap.paths.before(object);
      if (owner == 0) {
        return Labels.rootKind(heap, object);
      }
      if (heap.isObjectArray(owner) && heap.arrayLength(owner) > MOST_SEARCHED) {
        return "[]";
      }
      boolean isWeak = Labels.isWeak(heap, owner, Labels.link(heap, owner, object));
      return Labels.reference(heap, owner, object) + (isWeak ? " (weak)" : "");
    }

    private Member member(String name, int object) {
      if (object == 0 || places.containsKey(object)) {
        return new Member(name, places.get(object), object == 0 ? "null" : "");
      }
      Item item = Item.of(heap, object);
      return new Member(
          name, ABSENT, (literal(object) + " " + item.title() + " " + item.id()).strip());
    }

    private String literal(int object) {
      if (values == null) {
        return "";
      }
      ValueType element = heap.type(object).element;
      if (element == null || element == ValueType.OBJECT) {
        return Objects.requireNonNullElse(values.literal(object), "");
      }
      int count = (int) Math.min(ELEMENTS, heap.arrayLength(object));
      return Inspection.primitives(heap, object, count).stream()
              .map(member -> member.value().literal())
              .collect(joining(", "))
          + (count < heap.arrayLength(object) ? ", ..." : "");
    }

    private String primitive(int object, Field field) {
      return values == null || heap.outline.hasErased(field)
          ? "(" + field.type().keyword() + ")"
          : Values.primitiveLiteral(heap.primitive(object, field));
    }

    private List<Field> fields(int object) {
      List<Field> fields = heap.fields(object);
      return fields.subList(0, Math.min(FIELDS, fields.size()));
    }

    /** The first of a collection or an array, without the nodes between. */
    private List<Reference> elements(int object) {
      Contents contents = Contents.first(heap, object, ELEMENTS);
      List<Reference> elements = new ArrayList<>();
      for (int at = 0; contents != null && at < contents.keys.size(); at++) {
        if (contents.isMap()) {
          elements.add(new Reference("[key " + at + "]", contents.keys.getInt(at)));
          elements.add(new Reference("[value " + at + "]", contents.values.getInt(at)));
        } else if (contents.keys.getInt(at) != 0) {
          elements.add(new Reference("[" + at + "]", contents.keys.getInt(at)));
        }
      }
      return elements;
    }
  }
}
