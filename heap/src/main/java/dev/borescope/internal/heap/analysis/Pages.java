package dev.borescope.internal.heap.analysis;

import static dev.borescope.internal.heap.analysis.Words.number;

import dev.borescope.internal.heap.analysis.Page.Address;
import dev.borescope.internal.heap.analysis.Page.Row;
import dev.borescope.internal.heap.analysis.Page.View;
import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Referrers;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.model.BadInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes a browser's {@link Page}s, for one thread. A page about an object starts with that object.
 * Classes go without their packages, to fit a narrow window.
 */
public final class Pages {
  /** Reading a larger collection visits all of its nodes, so that waits until it is asked for. */
  private static final int MOST_ENTRIES_AT_ONCE = 10_000;

  private static final int TEXT_PER_ROW = 60;
  private static final int SEARCHED_CLASSES = 20;

  /** A run of one class on a path is folded after so many. */
  private static final int LIKE_STEPS = 2;

  private final Heap heap;
  private final Values values;

  public Pages(Heap heap) {
    this.heap = heap;
    values = new Values(heap);
  }

  /**
   * Throws {@link BadInputException} if there is no such page.
   *
   * @param limit of the rows that can be many
   */
  public Page at(Address address, int limit) {
    int object = address.object();
    return switch (address.view()) {
      case TREE -> tree(object, limit);
      case GROUP -> group(object, address.text(), limit);
      case FIELDS -> fields(object, limit, false);
      case ENTRIES -> fields(object, limit, true);
      case REFERRERS -> referrers(object, limit);
      case PATH -> path(object, limit);
      case CLASSES -> classes(limit);
      case INSTANCES -> instances(address.text(), limit);
      case SEARCH -> search(address.text(), limit);
    };
  }

  /** With its package. */
  public String fullName(int object) {
    return Item.of(heap, object).title() + " " + Labels.id(heap, object);
  }

  private Page tree(int object, int limit) {
    if (object != 0 && !heap.isReachable(object)) {
      return unreachable("Dominator tree", object);
    }
    Branch top = Folding.children(heap, object, limit);
    List<Row> rows = about(object);
    for (Branch child : top.children()) {
      int largest = objectOf(child);
      String text = number(child.objects()) + " x " + simple(child.className());
      Address group = new Address(View.GROUP, object, child.className());
      rows.add(
          child.objects() == 1
              ? row(child.field(), largest, View.TREE)
              : new Row(child.retainedBytes(), "  " + text, largest, group));
    }
    return page("Dominator tree", rows, top.moreObjects() > 0, "It retains only itself.");
  }

  private Page group(int object, String className, int limit) {
    Branch top = Members.of(heap, object, className, false, limit);
    List<Row> rows = about(object);
    top.children().forEach(child -> rows.add(row(child.field(), objectOf(child), View.TREE)));
    String title = number(top.children().size() + top.moreObjects()) + " x " + simple(className);
    return new Page(title + ", the largest first", rows, top.moreObjects() > 0);
  }

  private Page fields(int object, int limit, boolean wantsEntries) {
    List<Row> rows = about(object);
    Type described = heap.described(object);
    if (described != null) {
      rows.add(row("<superclass> =", heap.slot(object, Type.SUPER_SLOT), View.FIELDS));
      rows.add(row("<loader> =", heap.loaderOf(described), View.FIELDS));
    }
    for (Field field : heap.fields(object)) {
      rows.add(
          field.slot() < 0
              ? Row.note("  " + field.name() + " = " + primitive(object, field))
              : row(field.name() + " =", heap.slot(object, field.slot()), View.FIELDS));
    }
    for (int local : LiveThreads.locals(heap, object).toIntArray()) {
      rows.add(row(Labels.reference(heap, object, local), local, View.FIELDS));
    }
    boolean hasMore =
        addText(object, limit, rows) || addElements(object, limit, wantsEntries, rows);
    if (described == null) {
      rows.add(row("<class> =", heap.graph.classObject(heap.graph.type(object)), View.FIELDS));
    }
    return new Page("Fields", rows, hasMore);
  }

  /** Each of these returns whether there is more. */
  private boolean addText(int object, int limit, List<Row> rows) {
    Strings.Chars chars = heap.type(object).isArray() ? null : Strings.chars(heap, object);
    long length = chars == null ? 0 : chars.length();
    for (long at = 0;
        chars != null && at < Math.min(length, (long) limit * TEXT_PER_ROW);
        at += TEXT_PER_ROW) {
      rows.add(Row.note("  | " + chars.read(heap, at, TEXT_PER_ROW)));
    }
    return length > (long) limit * TEXT_PER_ROW;
  }

  private boolean addElements(int object, int limit, boolean wantsEntries, List<Row> rows) {
    ValueType element = heap.type(object).element;
    if (element != null && element != ValueType.OBJECT) {
      return addPrimitives(object, limit, rows);
    }
    Long size = Capacity.sizeOf(heap, object);
    if (size != null && size > MOST_ENTRIES_AT_ONCE && !wantsEntries) {
      String text = "  " + number(size) + " entries; Enter lists them";
      rows.add(new Row(-1, text, object, new Address(View.ENTRIES, object)));
      return false;
    }
    Contents contents = Contents.of(heap, object, limit);
    for (int at = 0; contents != null && at < contents.keys.size(); at++) {
      int key = contents.keys.getInt(at);
      rows.add(
          contents.isMap()
              ? row("[" + key(key) + "] =", contents.values.getInt(at), View.FIELDS)
              : row("[" + at + "] =", key, View.FIELDS));
    }
    return contents != null && contents.size() > limit;
  }

  private boolean addPrimitives(int array, int limit, List<Row> rows) {
    if (!heap.body.hasValues(heap.record(array))) {
      rows.add(Row.note("  The dump has no values."));
      return false;
    }
    for (long at = 0; at < Math.min(limit, heap.arrayLength(array)); at++) {
      rows.add(Row.note("  [" + at + "] = " + Values.primitiveLiteral(heap.element(array, at))));
    }
    return heap.arrayLength(array) > limit;
  }

  private Page referrers(int object, int limit) {
    Referrers referrers = heap.referrers();
    List<Row> rows = about(object);
    for (int at = 0; at < Math.min(limit, referrers.count(object)); at++) {
      rows.add(referrer(referrers.get(object, at), object, View.REFERRERS));
    }
    addRoot(object, rows);
    String title = "Referrers: " + number(referrers.count(object));
    return page(title, rows, referrers.count(object) > limit, "No field or element refers to it.");
  }

  private Page path(int object, int limit) {
    if (!heap.isReachable(object)) {
      return unreachable("Path to a root", object);
    }
    List<Row> rows = about(object);
    int target = object;
    int alike = 0;
    for (int owner;
        rows.size() <= limit && (owner = heap.paths.before(target)) != 0;
        target = owner) {
      int type = heap.graph.type(owner);
      alike = type == heap.graph.type(target) ? alike + 1 : 0;
      int next = heap.paths.before(owner);
      if (alike <= LIKE_STEPS || next == 0 || heap.graph.type(next) != type) {
        if (alike > LIKE_STEPS + 1) {
          rows.add(Row.note("  ... " + number(alike - LIKE_STEPS - 1) + " more like these"));
        }
        rows.add(referrer(owner, target, View.FIELDS));
      }
    }
    addRoot(target, rows);
    String title =
        heap.paths.isStrong(object) ? "Path to a root" : "Path to a root: none is strong";
    return new Page(title, rows, heap.paths.before(target) != 0);
  }

  private Page classes(int limit) {
    List<Row> rows = classRows("", limit + 1);
    return new Page("Classes", rows.subList(0, Math.min(limit, rows.size())), rows.size() > limit);
  }

  private List<Row> classRows(String part, int limit) {
    String wanted = part.toLowerCase(Locale.ROOT);
    return heap.types.all().stream()
        .filter(type -> !part.isEmpty() || heap.histogram.count(type.index) > 0)
        .filter(type -> type.name.toLowerCase(Locale.ROOT).contains(wanted))
        .sorted(Comparator.comparingLong(type -> -heap.histogram.retained(type.index)))
        .limit(limit)
        .map(
            type ->
                new Row(
                    heap.histogram.retained(type.index),
                    "  " + number(heap.histogram.count(type.index)) + " x " + simple(type.name),
                    heap.graph.classObject(type.index),
                    new Address(View.INSTANCES, 0, type.name)))
        .toList();
  }

  private Page instances(String className, int limit) {
    Instances found = Instances.of(heap, className, limit, false);
    List<Row> rows = new ArrayList<>();
    found.instances().forEach(one -> rows.add(held(one.object(), null, one.holder())));
    String title = number(found.objects()) + " x " + className + ", the largest first";
    return new Page(title, rows, found.objects() > limit);
  }

  /** An id or a path names one object, and then no more is looked for. */
  private Page search(String text, int limit) {
    List<Row> rows = new ArrayList<>();
    try {
      rows.add(row("", Selection.object(heap, text), View.FIELDS));
      if (!Selection.isClass(heap, text)) {
        return new Page("Search: " + text, rows, false);
      }
    } catch (BadInputException notAnObject) {
      if (text.startsWith("0x")) {
        rows.add(Row.note(String.valueOf(notAnObject.getMessage())));
      }
    }
    rows.addAll(classRows(text, Math.max(SEARCHED_CLASSES, limit / 2)));
    TextSearch strings = TextSearch.of(heap, text, true, limit);
    for (TextSearch.Match match : strings.matches()) {
      String quoted = (match.start() > 0 ? "...\"" : "\"") + match.text() + "\"";
      rows.add(held(match.object(), quoted, match.holder()));
    }
    if (rows.isEmpty()) {
      rows.add(Row.note("No object, class or reachable string matches."));
    }
    return new Page("Search: " + text, rows, strings.matchCount() > limit);
  }

  private List<Row> about(int object) {
    List<Row> rows = new ArrayList<>();
    rows.add(
        object == 0
            ? new Row(heap.tree.retained(Tree.TOP), "all roots", 0, null)
            : new Row(
                heap.retained(object), brief(object), object, new Address(View.FIELDS, object)));
    return rows;
  }

  private Page unreachable(String title, int object) {
    return page(title, about(object), false, "No root leads to it, so it is garbage.");
  }

  private static Page page(String title, List<Row> rows, boolean hasMore, String ifEmpty) {
    if (rows.size() == 1) {
      rows.add(Row.note("  " + ifEmpty));
    }
    return new Page(title, rows, hasMore);
  }

  private void addRoot(int object, List<Row> rows) {
    if (heap.isReachable(object) && heap.paths.before(object) == 0) {
      rows.add(Row.note("  It is a root (" + Labels.rootKind(heap, object) + ")."));
    }
  }

  private Row referrer(int owner, int target, View view) {
    String weak = Labels.isWeak(heap, owner, Labels.link(heap, owner, target)) ? " (weak)" : "";
    return row(Labels.reference(heap, owner, target) + weak + " of", owner, view);
  }

  private Row held(Item item, @Nullable String text, String holder) {
    int object = Selection.object(heap, item.id());
    String line = "  " + (text == null ? brief(object) : text) + ", held by " + holder;
    return new Row(item.retainedBytes(), line, object, new Address(View.FIELDS, object));
  }

  private Row row(String label, int object, View view) {
    String start = label.isEmpty() ? "  " : "  " + label + " ";
    return object == 0
        ? Row.note(start + "null")
        : new Row(heap.retained(object), start + brief(object), object, new Address(view, object));
  }

  private String brief(int object) {
    Type type = heap.type(object);
    Type described = heap.described(object);
    String name =
        described != null
            ? "class " + simple(described.name)
            : Labels.title(simple(type.name), Labels.name(heap, object));
    Long size = Capacity.sizeOrLength(heap, object);
    String literal = heap.outline.isRedacted() ? null : values.literal(object);
    return name
        + (literal == null ? "" : " " + literal)
        + " "
        + Labels.id(heap, object)
        + (size == null ? "" : ", size " + number(size))
        + (heap.isReachable(object) ? "" : " (unreachable)");
  }

  private String key(int object) {
    return object != 0 && heap.outline.isRedacted() ? brief(object) : values.summary(object);
  }

  private String primitive(int object, Field field) {
    return heap.outline.hasErased(field)
        ? "(redacted)"
        : Values.primitiveLiteral(heap.primitive(object, field));
  }

  private int objectOf(Branch branch) {
    return Selection.object(heap, Objects.requireNonNull(branch.id()));
  }

  /** A hidden class's name ends in a dot and an address. */
  private static String simple(String className) {
    int end = className.contains(".0x") ? className.indexOf(".0x") : className.length();
    return className.substring(className.lastIndexOf('.', end - 1) + 1);
  }
}
