package dev.borescope.internal.report;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.report.Diff.Change;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A comparison as plain text, and the words that its page shares. */
public final class DiffText {
  static final List<String> HEADINGS = List.of("Change", "Amount", "Before", "After");
  static final String SELF_TITLE = "Methods, by change in their own code";
  static final String TOTAL_TITLE = "The application's methods, with all that they call";

  private static final int METHOD_ROWS = 12;
  private static final int OTHER_ROWS = 8;
  private static final int BY_ROWS = 25;
  private static final int NOISE_ROWS = 3;

  private final Diff diff;
  private final StringBuilder out = new StringBuilder();

  private DiffText(Diff diff) {
    this.diff = diff;
  }

  public static String full(Diff diff) {
    DiffText text = new DiffText(diff);
    text.heading();
    text.by();
    text.out.append(diff.requests == null ? "" : diff.requests.text());
    text.table(SELF_TITLE, "Method", diff.bySelf(), METHOD_ROWS);
    text.table(TOTAL_TITLE, "Method", ofApplication(diff), OTHER_ROWS);
    if (!diff.kind().labelKey().equals(diff.before.by())) {
      text.table(Terms.of(diff.kind()).labelsTitle(), "", diff.byLabel(), OTHER_ROWS);
    }
    text.line("");
    facts(diff).forEach(fact -> text.line("%-7s %s".formatted(fact.label(), fact.text())));
    return text.out.toString();
  }

  /** What goes with a page. */
  public static String brief(Diff diff) {
    DiffText text = new DiffText(diff);
    text.heading();
    return text.out.toString();
  }

  /** Why a limit was passed, in one line. */
  public static String growth(Diff diff, List<Change> grown) {
    Change first = grown.get(0);
    String method =
        grown.size() > 1 && first.equals(diff.total()) ? ", and " + grewBy(diff, grown.get(1)) : "";
    return grewBy(diff, first) + method;
  }

  private static String grewBy(Diff diff, Change change) {
    return change.name()
        + " grew by "
        + Text.amount(diff.kind(), change.amount())
        + " ("
        + percent(diff, change)
        + ")";
  }

  static String headline(Diff diff) {
    Change total = diff.total();
    Kind kind = diff.kind();
    String what = "The " + kind.title() + " profile ";
    String range =
        "from "
            + Text.amount(kind, total.before())
            + " to "
            + Text.amount(kind, diff.after.total());
    if (diff.comparesShares) {
      return what + "went " + range + "; the later is scaled to the earlier, to compare shares.";
    }
    if (total.amount() == 0) {
      return what + "stayed at " + Text.amount(kind, total.before()) + ".";
    }
    String verb = total.isNoise() ? "went " : total.amount() > 0 ? "grew " : "shrank ";
    String remark = total.isNoise() ? ", which is within sampling noise." : ".";
    return what + verb + range + " (" + percent(diff, total) + ")" + remark;
  }

  static List<Wording.Fact> facts(Diff diff) {
    boolean sampled = diff.beforeWeight > 0 || diff.afterWeight > 0;
    return List.of(
        new Wording.Fact(
            "Change",
            "is a share of the earlier total"
                + (diff.kind().hasStacks() && !Wording.isMeasured(diff.kind())
                    ? ", so the changes in methods' own code add up."
                    : ".")),
        new Wording.Fact(
            "Noise",
            (sampled
                    ? "~ marks a change within three standard deviations of sampling."
                    : "Nothing was sampled.")
                + " Runs differ for other reasons too."));
  }

  /** One for each heading. */
  static List<String> cells(Diff diff, Change change) {
    Kind kind = diff.kind();
    return List.of(
        (change.isNoise() ? "~" : "") + percent(diff, change),
        signOf(change) + Text.amount(kind, Math.abs(change.amount())),
        change.before() == 0 ? "-" : Text.amount(kind, change.before()),
        change.after() == 0 ? "-" : Text.amount(kind, change.after()));
  }

  private static String percent(Diff diff, Change change) {
    long whole = diff.total().before();
    return whole == 0
        ? "new"
        : signOf(change)
            + String.format(Locale.ROOT, "%.1f%%", 100.0 * Math.abs(change.amount()) / whole);
  }

  private static String signOf(Change change) {
    return change.amount() > 0 ? "+" : change.amount() < 0 ? "-" : "";
  }

  /** Of a chain of callers that share one change, only the innermost is kept. */
  static List<Change> ofApplication(Diff diff) {
    Map<String, Integer> depths = new HashMap<>();
    for (Summary side : List.of(diff.before, diff.after)) {
      side.methods().forEach(method -> depths.put(method.name(), method.depth()));
    }
    Comparator<Change> byDepth =
        Comparator.comparing(change -> depths.getOrDefault(change.name(), 0));
    Ownership ownership = diff.afterProfile.family().application().ownership();
    List<Change> all =
        diff.byTotal().stream().filter(change -> ownership.isApplication(change.name())).toList();
    Map<List<Long>, Change> deepest = new HashMap<>();
    for (Change change : all) {
      deepest.merge(amountsOf(change), change, (a, b) -> byDepth.compare(a, b) < 0 ? b : a);
    }
    return all.stream().filter(change -> change.equals(deepest.get(amountsOf(change)))).toList();
  }

  private static List<Long> amountsOf(Change change) {
    return List.of(change.before(), change.after());
  }

  static List<String> sources(Diff diff) {
    List<String> lines = new ArrayList<>();
    diff.before.sources().forEach(source -> lines.add("Before  " + Wording.source(source)));
    diff.after.sources().forEach(source -> lines.add("After   " + Wording.source(source)));
    return lines;
  }

  private void heading() {
    sources(diff).forEach(this::line);
    line(headline(diff));
    diff.warnings().forEach(warning -> line("Warning: " + warning));
  }

  /** Every value has a row, changed or not, since the user asked for them. */
  private void by() {
    String key = diff.before.by();
    if (key != null) {
      List<Change> values = diff.byKey();
      table(
          Wording.byTitle(key),
          "",
          values,
          Math.min(BY_ROWS, values.size()),
          values.stream().filter(it -> it.amount() != 0 && !it.isNoise()).count());
    }
  }

  private void table(String title, String nameHeading, List<Change> all, int limit) {
    List<Change> changed = all.stream().filter(change -> change.amount() != 0).toList();
    long real = changed.stream().filter(change -> !change.isNoise()).count();
    int shown = (int) Math.min(Math.min(limit, real + NOISE_ROWS), changed.size());
    table(title, nameHeading, changed, shown, real);
  }

  /** The first {@code real} changes are beyond noise. */
  private void table(String title, String nameHeading, List<Change> changed, int shown, long real) {
    if (changed.isEmpty()) {
      return;
    }
    line("");
    line(title);
    row(HEADINGS, nameHeading);
    changed
        .subList(0, shown)
        .forEach(change -> row(cells(diff, change), Wording.orNone(change.name())));
    if (shown < changed.size()) {
      String rest = real > shown ? ", " + (real - shown) + " beyond noise" : ", all within noise";
      row(List.of("", "", "", ""), Text.count(changed.size() - shown, "other") + rest);
    }
  }

  private void row(List<String> cells, String name) {
    line(
        (String.format(Locale.ROOT, "%9s %11s %10s %10s  ", cells.toArray()) + name)
            .stripTrailing());
  }

  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }
}
