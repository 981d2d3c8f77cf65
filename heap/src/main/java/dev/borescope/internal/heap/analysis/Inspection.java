package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One object in full. This and {@link Waste} are the only results with values in them.
 *
 * @param root why it is a root, if it is one
 * @param dominator null if only the roots together keep it
 * @param text the start of a string
 * @param length that of a string, array or collection
 * @param elements the first ones; each name is an index, or empty in a map
 */
public record Inspection(
    Item object,
    boolean reachable,
    @Nullable String root,
    @Nullable Item dominator,
    @Nullable Site allocation,
    @Nullable String text,
    @Nullable Long length,
    List<Member> fields,
    List<Member> elements,
    long referrerCount,
    List<Referrer> referrers) {
  private static final int SHORT_TEXT = 120;
  private static final int TEXT_PER_ROW = 100;
  private static final Set<String> BOXES =
      Set.of("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double");

  /**
   * A value; null is one with neither part.
   *
   * @param literal as Java source would have it, for a primitive, box, string or enum constant
   * @param size that of an array or collection
   */
  public record Value(@Nullable String literal, @Nullable Item object, @Nullable Long size) {}

  /** A field, an element, or an entry with its key. */
  public record Member(String name, @Nullable Value key, Value value) {}

  /** An object that refers to this one. */
  public record Referrer(Item object, String field, boolean weak, boolean reachable) {}

  public static Inspection of(Heap heap, int object, int limit) {
    Strings.Chars chars = Strings.chars(heap, object);
    Contents contents = Contents.of(heap, object, limit);
    ValueType element = heap.type(object).element;
    Long length = null;
    List<Member> elements = List.of();
    if (contents != null) {
      length = contents.size();
      elements = elements(heap, contents);
    } else if (chars != null) {
      length = chars.length();
    } else if (element != null) {
      length = heap.arrayLength(object);
      elements = primitives(heap, object, element, (int) Math.min(length, limit));
    }
    boolean isReachable = heap.isReachable(object);
    int above = isReachable ? heap.tree.dominator(heap.tree.position(object)) : Tree.TOP;
    IntArrayList referrers = heap.referrers().of(object);
    return new Inspection(
        Item.of(heap, object),
        isReachable,
        isReachable && heap.paths.before(object) == 0 ? Labels.rootKind(heap, object) : null,
        above == Tree.TOP ? null : Item.of(heap, heap.tree.object(above)),
        Site.of(heap, IntArrayList.of(object)),
        Strings.text(heap, object, (int) Math.min(Integer.MAX_VALUE, (long) limit * TEXT_PER_ROW)),
        length,
        fields(heap, object),
        elements,
        referrers.size(),
        referrers(heap, object, referrers, limit));
  }

  /** Its static fields if it is a class. */
  public static List<Field> fieldsOf(Heap heap, int object) {
    Type described = heap.described(object);
    return described != null
        ? described.statics()
        : heap.record(object) < 0 ? List.of() : heap.type(object).fields();
  }

  /** Reads one of {@link #fieldsOf} that is not a reference. */
  public static Object primitive(Heap heap, int object, Field field) {
    long base = heap.described(object) != null ? 0 : heap.body.values(heap.record(object));
    return field.type().read(heap.body.bytes, base + field.offset());
  }

  private static List<Member> fields(Heap heap, int object) {
    List<Member> members = new ArrayList<>();
    Type described = heap.described(object);
    if (described != null) {
      members.add(
          new Member("<superclass>", null, value(heap, heap.slot(object, Type.SUPER_SLOT))));
      members.add(new Member("<loader>", null, value(heap, heap.loaderOf(described))));
    }
    Set<String> seen = new HashSet<>();
    for (Field field : fieldsOf(heap, object)) {
      String name = seen.add(field.name()) ? field.name() : field.owner() + "." + field.name();
      Value value =
          field.slot() < 0
              ? literal(primitive(heap, object, field))
              : reference(heap, object, field);
      members.add(new Member(name, null, value));
    }
    return members;
  }

  /** An object that the dump lacks has no number, but it was not null. */
  private static Value reference(Heap heap, int object, Field field) {
    long base = heap.described(object) != null ? 0 : heap.body.values(heap.record(object));
    long id = heap.body.id(base + field.offset());
    int target = heap.slot(object, field.slot());
    return target == 0 && id != 0
        ? new Value("0x" + Long.toHexString(id) + " (not in the dump)", null, null)
        : value(heap, target);
  }

  private static List<Member> elements(Heap heap, Contents contents) {
    List<Member> members = new ArrayList<>();
    for (int at = 0; at < contents.keys.size(); at++) {
      Value first = value(heap, contents.keys.getInt(at));
      members.add(
          contents.isMap()
              ? new Member("", first, value(heap, contents.values.getInt(at)))
              : new Member("[" + at + "]", null, first));
    }
    return members;
  }

  private static List<Member> primitives(Heap heap, int array, ValueType element, int count) {
    List<Member> members = new ArrayList<>();
    long start = heap.body.primitiveValues(heap.record(array));
    for (int at = 0; at < count && heap.body.hasValues(heap.record(array)); at++) {
      Object value = element.read(heap.body.bytes, start + (long) at * element.bytes(0));
      members.add(new Member("[" + at + "]", null, literal(value)));
    }
    return members;
  }

  /** Those that can be reached come first. */
  private static List<Referrer> referrers(Heap heap, int object, IntArrayList owners, int limit) {
    return IntStream.concat(
            owners.intStream().filter(heap::isReachable),
            owners.intStream().filter(one -> !heap.isReachable(one)))
        .limit(limit)
        .mapToObj(
            owner ->
                new Referrer(
                    Item.of(heap, owner),
                    Labels.reference(heap, owner, object),
                    Labels.isWeak(heap, owner, Labels.link(heap, owner, object)),
                    heap.isReachable(owner)))
        .toList();
  }

  private static Value value(Heap heap, int object) {
    if (object == 0) {
      return new Value(null, null, null);
    }
    Type type = heap.type(object);
    String literal = type.isArray() ? null : quoted(heap, object);
    Field boxed =
        type.name.startsWith("java.lang.") && BOXES.contains(type.name.substring(10))
            ? type.field("value")
            : null;
    if (boxed != null && boxed.slot() < 0) {
      literal = literal(primitive(heap, object, boxed)).literal;
    } else if (type.isA("java.lang.Enum")) {
      literal = Strings.text(heap, heap.follow(object, "name"), SHORT_TEXT);
    }
    Long size =
        type.isArray() ? Long.valueOf(heap.arrayLength(object)) : Capacity.sizeOf(heap, object);
    return new Value(literal, Item.of(heap, object), size);
  }

  /** The start of a string in quotes, with dots after them if there is more. */
  static @Nullable String quoted(Heap heap, int string) {
    String text = Strings.text(heap, string, SHORT_TEXT + 1);
    if (text == null) {
      return null;
    }
    String start = text.substring(0, Math.min(text.length(), SHORT_TEXT));
    return "\""
        + start.replace("\\", "\\\\").replace("\"", "\\\"")
        + (text.length() > SHORT_TEXT ? "\"..." : "\"");
  }

  private static Value literal(Object primitive) {
    return new Value(
        primitive instanceof Character ? "'" + primitive + "'" : primitive.toString(), null, null);
  }
}
