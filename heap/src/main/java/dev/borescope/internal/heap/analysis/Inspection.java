package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One object in full. It has values in it, which most results do not.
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
  private static final int TEXT_PER_ROW = 100;

  /**
   * A value; null is one with neither part.
   *
   * @param literal as Java source would have it, for a primitive or one of the {@link Values}
   * @param size that of an array or collection
   * @param summary the first fields of a map's key that has no literal
   */
  public record Value(
      @Nullable String literal,
      @Nullable Item object,
      @Nullable Long size,
      @Nullable String summary) {}

  /** A field, an element, or an entry with its key. */
  public record Member(String name, @Nullable Value key, Value value) {}

  /**
   * An object that refers to this one.
   *
   * @param key if it is a map's node, and this one its value
   */
  public record Referrer(
      Item object, String field, boolean weak, boolean reachable, @Nullable String key) {}

  public static Inspection of(Heap heap, int object, int limit) {
    Values values = new Values(heap);
    Strings.Chars chars = Strings.chars(heap, object);
    Contents contents = Contents.of(heap, object, limit);
    Long length = null;
    List<Member> elements = List.of();
    if (contents != null) {
      length = contents.size();
      elements = elements(heap, values, contents);
    } else if (chars != null) {
      length = chars.length();
    } else if (heap.type(object).isArray()) {
      length = heap.arrayLength(object);
      elements = primitives(heap, object, (int) Math.min(length, limit));
    }
    boolean isReachable = heap.isReachable(object);
    int dominator = heap.dominator(object);
    return new Inspection(
        Item.of(heap, object),
        isReachable,
        isReachable && heap.paths.before(object) == 0 ? Labels.rootKind(heap, object) : null,
        dominator == 0 ? null : Item.of(heap, dominator),
        Site.of(heap, IntArrayList.of(object)),
        Strings.text(heap, object, (int) Math.min(Integer.MAX_VALUE, (long) limit * TEXT_PER_ROW)),
        length,
        fields(heap, values, object),
        elements,
        heap.referrers().count(object),
        referrers(heap, values, object, limit));
  }

  private static List<Member> fields(Heap heap, Values values, int object) {
    List<Member> members = new ArrayList<>();
    Type described = heap.described(object);
    if (described != null) {
      members.add(
          new Member(
              "<superclass>", null, value(heap, values, heap.slot(object, Type.SUPER_SLOT))));
      members.add(new Member("<loader>", null, value(heap, values, heap.loaderOf(described))));
    }
    Set<String> seen = new HashSet<>();
    for (Field field : heap.fields(object)) {
      String name = seen.add(field.name()) ? field.name() : field.fullName();
      Value value =
          field.slot() < 0
              ? literal(heap.primitive(object, field))
              : reference(heap, values, object, field);
      members.add(new Member(name, null, value));
    }
    return members;
  }

  /** An object that the dump lacks has no number, but it was not null. */
  private static Value reference(Heap heap, Values values, int object, Field field) {
    long id = heap.body.id(heap.offset(object, field));
    int target = heap.slot(object, field.slot());
    return target == 0 && id != 0
        ? new Value("0x" + Long.toHexString(id) + " (not in the dump)", null, null, null)
        : value(heap, values, target);
  }

  private static List<Member> elements(Heap heap, Values values, Contents contents) {
    List<Member> members = new ArrayList<>();
    for (int at = 0; at < contents.keys.size(); at++) {
      int first = contents.keys.getInt(at);
      members.add(
          contents.isMap()
              ? new Member(
                  "", key(heap, values, first), value(heap, values, contents.values.getInt(at)))
              : new Member("[" + at + "]", null, value(heap, values, first)));
    }
    return members;
  }

  static List<Member> primitives(Heap heap, int array, int count) {
    List<Member> members = new ArrayList<>();
    for (int at = 0; at < count && heap.body.hasValues(heap.record(array)); at++) {
      members.add(new Member("[" + at + "]", null, literal(heap.element(array, at))));
    }
    return members;
  }

  /** Those that can be reached come first. */
  static List<Referrer> referrers(Heap heap, Values values, int object, int limit) {
    IntArrayList owners = heap.referrers().of(object);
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
                    heap.isReachable(owner),
                    values.keyOf(owner, object)))
        .toList();
  }

  private static Value key(Heap heap, Values values, int object) {
    Value key = value(heap, values, object);
    boolean isPlain = object == 0 || key.literal != null || heap.fields(object).isEmpty();
    return isPlain ? key : new Value(null, key.object, key.size, values.summary(object));
  }

  private static Value value(Heap heap, Values values, int object) {
    if (object == 0) {
      return new Value(null, null, null, null);
    }
    Long size = Capacity.sizeOrLength(heap, object);
    return new Value(values.literal(object), Item.of(heap, object), size, null);
  }

  private static Value literal(Object primitive) {
    return new Value(Values.primitiveLiteral(primitive), null, null, null);
  }
}
