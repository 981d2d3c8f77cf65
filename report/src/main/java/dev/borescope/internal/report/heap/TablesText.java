package dev.borescope.internal.report.heap;

import static dev.borescope.internal.report.heap.Lines.change;
import static dev.borescope.internal.report.heap.Lines.named;
import static dev.borescope.internal.report.heap.Lines.share;
import static dev.borescope.internal.report.text.Text.number;

import dev.borescope.internal.heap.analysis.Branch;
import dev.borescope.internal.heap.analysis.Classes;
import dev.borescope.internal.heap.analysis.Growth;
import dev.borescope.internal.heap.analysis.Overview;
import dev.borescope.internal.heap.analysis.Waste;
import dev.borescope.internal.heap.dump.Layout;
import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.report.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The results that are tables, as text. */
public final class TablesText {
  private TablesText() {}

  public static String warnings(List<String> warnings) {
    Lines lines = new Lines();
    warnings.forEach(warning -> lines.add("Warning: " + warning));
    return warnings.isEmpty() ? "" : lines.add("").toString();
  }

  public static String summary(Overview overview) {
    Lines lines = new Lines();
    facts(overview)
        .forEach((label, text) -> lines.add(String.format(Locale.ROOT, "%-13s%s", label, text)));
    return lines
        .gap("Largest of " + Text.count(overview.topLevelObjects(), "top-level object"))
        .table(
            List.of("retained", "share", "object"),
            overview.largest(),
            item ->
                List.of(
                    Text.size(item.retainedBytes()),
                    Text.percent(item.retainedBytes(), overview.usedBytes()),
                    named(item)))
        .toString();
  }

  static Map<String, String> facts(Overview overview) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Dump", overview.format() + taken(overview.time()));
    facts.put(
        "Used",
        Text.size(overview.usedBytes()) + " in " + Text.count(overview.objects(), "object"));
    facts.put(
        "Unreachable",
        Text.size(overview.unreachableBytes())
            + " in "
            + Text.count(overview.unreachableObjects(), "object")
            + ", left out of all other figures");
    facts.put("Classes", number(overview.classes()));
    facts.put("Roots", number(overview.roots()));
    facts.put("Layout", layout(overview.layout()));
    return facts;
  }

  public static String classes(Classes classes, String noun) {
    boolean hasRetained = classes.reachableOnly();
    Lines lines = new Lines();
    if (classes.rowCount() == 0) {
      return lines.add("No object's class matches.").toString();
    }
    lines.add(
        Text.size(classes.shallowBytes())
            + " in "
            + Text.count(classes.objects(), "object")
            + (hasRetained ? "" : ", unreachable ones included"));
    Set<String> seen = new HashSet<>();
    Set<String> repeated = new HashSet<>();
    classes.classes().stream()
        .map(Classes.Row::name)
        .filter(name -> !seen.add(name))
        .forEach(repeated::add);
    return lines
        .add("")
        .table(
            hasRetained
                ? List.of("objects", "shallow", "retained", noun)
                : List.of("objects", "shallow", noun),
            classes.classes(),
            row -> {
              List<String> cells =
                  new ArrayList<>(List.of(number(row.objects()), Text.size(row.shallowBytes())));
              if (row.retainedBytes() != null) {
                cells.add(Text.size(row.retainedBytes()));
              }
              String loader =
                  row.loader() == null
                      ? ""
                      : noun.equals("loader")
                          ? " " + row.loader()
                          : repeated.contains(row.name()) ? " of loader " + row.loader() : "";
              cells.add(row.name() + loader);
              return cells;
            })
        .more("  ", classes.rowCount() - classes.classes().size())
        .toString();
  }

  public static String dominators(Branch top, long usedBytes) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("retained", "share", "shallow", "object")));
    addBranch(top, "", usedBytes, rows);
    return new Lines().table("", rows).toString();
  }

  public static String waste(Waste waste) {
    Lines lines = new Lines();
    duplicates(lines, "Duplicate strings", waste.duplicateStrings(), waste.usedBytes());
    duplicates(lines, "Duplicate arrays", waste.duplicateArrays(), waste.usedBytes());
    slack(lines, "Empty collections", waste.emptyCollections(), waste.usedBytes());
    slack(lines, "Oversized collections", waste.oversizedCollections(), waste.usedBytes());
    return lines.toString();
  }

  public static String growth(Growth growth) {
    Lines lines = new Lines().add(headline(growth));
    if (growth.classes().isEmpty() && growth.holders().isEmpty()) {
      return lines.gap("Nothing changed.").toString();
    }
    return lines
        .gap(growth.holders().isEmpty() ? "No holder changed by much." : "By holder")
        .table(HOLDER_HEADINGS, growth.holders(), TablesText::holderCells)
        .gap("By class")
        .table(CLASS_HEADINGS, growth.classes(), TablesText::classCells)
        .toString();
  }

  static final List<String> HOLDER_HEADINGS =
      List.of("retained", "objects before", "after", "what and where");
  static final List<String> CLASS_HEADINGS = List.of("shallow", "objects before", "after", "class");

  static String headline(Growth growth) {
    return "Used heap went from "
        + Text.size(growth.usedBytesBefore())
        + " to "
        + Text.size(growth.usedBytesAfter())
        + " ("
        + change(growth.usedBytesAfter() - growth.usedBytesBefore())
        + "), and from "
        + number(growth.objectsBefore())
        + " to "
        + Text.count(growth.objectsAfter(), "object")
        + ".";
  }

  static List<String> holderCells(Growth.Holder row) {
    String example =
        row.id() == null ? "" : (row.objectsAfter() > 1 ? ", such as " : ", ") + row.id();
    return List.of(
        change(row.changeBytes()),
        number(row.objectsBefore()),
        number(row.objectsAfter()),
        row.className() + " under " + row.holder() + example);
  }

  static List<String> classCells(Growth.ClassChange row) {
    return List.of(
        change(row.changeBytes()),
        number(row.objectsBefore()),
        number(row.objectsAfter()),
        row.name());
  }

  private static String layout(Layout layout) {
    String figures =
        layout.headerBytes()
            + "-byte headers, "
            + layout.referenceBytes()
            + "-byte references, "
            + layout.alignment()
            + "-byte alignment";
    return switch (layout.basis()) {
      case MEASURED -> figures + ", as the addresses show";
      case DEFAULT -> figures + ", assumed since the ids do not show them";
      case CLASSIC -> figures + ", assumed; fields are not packed across classes";
      case STATED -> "sizes as the dump states them";
    };
  }

  private static String describe(Branch branch) {
    String field = branch.field().isEmpty() ? "" : branch.field() + " ";
    String nested = branch.nested() == 0 ? "" : ", and " + number(branch.nested()) + " more inside";
    if (branch.id() == null) {
      return branch.title();
    }
    if (branch.objects() == 1) {
      return field + branch.title() + " " + branch.id() + nested;
    }
    String place = branch.largestField() == null ? "" : " in " + branch.largestField();
    return field
        + number(branch.objects())
        + " x "
        + branch.title()
        + nested
        + ", the largest "
        + branch.id()
        + place;
  }

  private static void addBranch(Branch branch, String indent, long used, List<List<String>> rows) {
    rows.add(
        List.of(
            Text.size(branch.retainedBytes()),
            Text.percent(branch.retainedBytes(), used),
            Text.size(branch.shallowBytes()),
            indent + describe(branch)));
    branch.children().forEach(child -> addBranch(child, indent + "  ", used, rows));
    // A remainder of under a thousandth would only lengthen the tree.
    if (branch.moreObjects() > 0
        && (indent.isEmpty() || branch.moreBytes() > branch.retainedBytes() / 1000)) {
      rows.add(
          List.of(
              Text.size(branch.moreBytes()),
              Text.percent(branch.moreBytes(), used),
              "",
              indent + "  ... " + Text.count(branch.moreObjects(), "other object")));
    }
  }

  private static void duplicates(
      Lines lines, String title, Waste.@Nullable Part<Waste.Duplicate> part, long used) {
    if (part == null) {
      lines.gap(title + ": not known, since the dump is redacted");
      return;
    }
    heading(lines, title, part, used)
        .table(
            List.of("wasted", "copies", "length", "one copy", "value"),
            part.rows(),
            row ->
                List.of(
                    Text.size(row.wastedBytes()),
                    number(row.copies()),
                    number(row.length()),
                    row.id(),
                    row.className().endsWith("[]")
                        ? row.className() + " " + row.value()
                        : row.value()))
        .more("  ", part.rowCount() - part.rows().size());
  }

  private static void slack(Lines lines, String title, Waste.Part<Waste.Slack> part, long used) {
    heading(lines, title, part, used)
        .table(
            List.of("wasted", "objects", "elements", "slots", "one of them", "what and where"),
            part.rows(),
            row ->
                List.of(
                    Text.size(row.wastedBytes()),
                    number(row.objects()),
                    number(row.elements()),
                    number(row.slots()),
                    row.id(),
                    row.className() + " in " + row.holder()))
        .more("  ", part.rowCount() - part.rows().size());
  }

  private static Lines heading(Lines lines, String title, Waste.Part<?> part, long used) {
    return lines.gap(
        title + ": " + (part.rowCount() == 0 ? "none" : share(part.wastedBytes(), used)));
  }

  private static String taken(@Nullable String time) {
    return time == null ? "" : ", taken " + ClockTimes.local().toSecond(Instant.parse(time));
  }
}
