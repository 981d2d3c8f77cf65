package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Steps from an object, such as {@code .cache.table[0]} or {@code .users["ann"].name}. In brackets
 * is an index into an array or a collection, or a map's key. For one thread.
 */
public final class FieldPath {
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[\\]]+)|\\[(?:\"(.*?)\"|'(.*?)'|([^\\]]+))]", Pattern.DOTALL);

  /**
   * Where a path led.
   *
   * @param object the last object on the way
   * @param primitive the value at the end, if that is no object
   * @param stopped the step that could not be taken from the object, if any
   */
  public record End(int object, @Nullable Object primitive, @Nullable Step stopped) {}

  private final Heap heap;
  private final Values values;
  private final List<Step> steps = new ArrayList<>();

  /** The first field needs no dot. */
  public FieldPath(Values values, Heap heap, String text) {
    this.heap = heap;
    this.values = values;
    String dotted = text.isEmpty() || text.matches("(?s)[.\\[].*") ? text : "." + text;
    Matcher step = STEP.matcher(dotted);
    for (int at = 0; at < dotted.length(); at = step.end()) {
      if (!step.region(at, dotted.length()).lookingAt()) {
        throw new BadInputException(
            "'" + text + "' is not a path; write one such as cache.table[0] or users[\"ann\"]");
      }
      int group = 1;
      while (step.group(group) == null) {
        group++;
      }
      steps.add(new Step(step.group(group), group == 1));
    }
  }

  public End follow(int start) {
    End end = new End(start, null, null);
    for (Step step : steps) {
      if (end.primitive != null) {
        throw new BadInputException(
            "a path cannot go on to '" + step.name + "' from a primitive, which is no object");
      }
      End next = step.take(end.object);
      if (next == null || next.object == 0) {
        return new End(end.object, null, step);
      }
      end = next;
    }
    return end;
  }

  /** Says which field none of the objects that were tried had, if there is one. */
  public Optional<String> fieldNeverFound() {
    return steps.stream()
        .filter(step -> step.isField && !step.wasFound && step.lastOwner != 0)
        .findFirst()
        .map(step -> step.problem(step.lastOwner));
  }

  /** A field, an index or a key. */
  public final class Step {
    private final String name;
    private final boolean isField;
    private final long index;

    private boolean wasFound;
    private int lastOwner;

    // Most paths are followed from many objects of one class.
    private int lastLikeness = -1;
    private @Nullable Field lastField;

    private Step(String name, boolean isField) {
      this.name = name;
      this.isField = isField;
      index = name.matches("\\d{1,18}") ? Long.parseLong(name) : -1;
    }

    /** Says why this cannot be taken from an object, and shows no value. */
    String problem(int object) {
      String title = Item.of(heap, object).title();
      if (isField && field(object) == null) {
        List<String> names = heap.fields(object).stream().map(Field::name).toList();
        return title + " has no field '" + name + "'" + Spelling.advice(name, names);
      }
      return title
          + " has no object "
          + (isField ? "in '" + name + "'" : "at [" + name + "]")
          + "; 'borescope heap object DUMP "
          + Labels.id(heap, object)
          + "' shows what it has";
    }

    private @Nullable End take(int object) {
      lastOwner = object;
      if (!isField) {
        return element(object);
      }
      Field field = field(object);
      if (field == null) {
        return null;
      }
      wasFound = true;
      return field.slot() < 0
          ? new End(object, heap.primitive(object, field), null)
          : new End(heap.slot(object, field.slot()), null, null);
    }

    /** As in Java, a subclass's field hides one of its name above it. */
    private @Nullable Field field(int object) {
      int likeness = Labels.likeness(heap, object);
      if (likeness != lastLikeness || heap.record(object) < 0) {
        lastLikeness = heap.record(object) < 0 ? -1 : likeness;
        lastField =
            heap.fields(object).stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElse(null);
      }
      return lastField;
    }

    private @Nullable End element(int object) {
      Type type = heap.type(object);
      if (type.element != null) {
        return index < 0 || index >= heap.arrayLength(object)
            ? null
            : inArray(object, type.element);
      }
      Contents contents = Contents.of(heap, object, Integer.MAX_VALUE);
      if (contents == null) {
        return null;
      }
      if (!contents.isMap()) {
        return index < 0 || index >= contents.keys.size()
            ? null
            : new End(contents.keys.getInt((int) index), null, null);
      }
      for (int at = 0; at < contents.keys.size(); at++) {
        if (isKey(contents.keys.getInt(at))) {
          return new End(contents.values.getInt(at), null, null);
        }
      }
      return null;
    }

    private @Nullable End inArray(int array, ValueType element) {
      if (element == ValueType.OBJECT) {
        return new End(heap.slot(array, index), null, null);
      }
      return heap.body.hasValues(heap.record(array))
          ? new End(array, heap.element(array, index), null)
          : null;
    }

    private boolean isKey(int key) {
      Object value = values.of(key, name.length() + 1);
      return name.equals(
          value != null ? Values.text(value) : key == 0 ? "null" : Labels.id(heap, key));
    }
  }
}
