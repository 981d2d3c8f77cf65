package dev.borescope.internal.report;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.Summary.Label;
import dev.borescope.internal.report.ThreadPools.Pool;
import dev.borescope.internal.report.requests.RequestsText;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** A summary as plain text. Names come last on their lines and are never cut. */
public final class TerminalReport {
  private static final int METHOD_ROWS = 12;
  private static final int TIMING_ROWS = 25;
  private static final int BY_ROWS = 25;
  private static final int BRIEF_ROWS = 5;
  private static final int BRIEF_LINE_ROWS = 3;
  private static final int OTHER_ROWS = 8;
  private static final double NOTABLE_PART = 0.2;

  /** Methods whose totals are within this part of each other are usually one chain of calls. */
  private static final double CHAIN_TOLERANCE = 0.02;

  private static final int LONGEST_CHAIN_SHOWN = 4;

  private final Summary summary;
  private final Terms terms;
  private final StringBuilder out;

  private TerminalReport(Summary summary, StringBuilder out) {
    this.summary = summary;
    this.terms = Terms.of(summary.kind());
    this.out = out;
  }

  public static String full(Summary summary) {
    return full(summary, "");
  }

  /** With some finished lines, the findings, between the heading and the tables. */
  public static String full(Summary summary, String lead) {
    TerminalReport report = new TerminalReport(summary, new StringBuilder());
    report.sources();
    report.heading(List.of());
    report.out.append(lead);
    if (summary.requests() != null) {
      report.by();
      report.out.append(RequestsText.of(summary.kind(), summary.requests(), TIMING_ROWS));
    } else if (summary.total() > 0 || summary.hasCalls()) {
      report.by();
      report.timing(TIMING_ROWS);
      report.methodsBySelf(METHOD_ROWS);
      if (summary.timing() == null) {
        report.methodsByTotal();
      }
      report.hotLines(OTHER_ROWS);
      report.labels(OTHER_ROWS);
      report.otherKeys();
      report.companion(OTHER_ROWS);
      report.threads();
    }
    report.accuracy();
    return report.out.toString();
  }

  /** The few lines that follow a recorded command's own output, for each of its profiles. */
  public static String brief(List<Summary> summaries) {
    return briefWithTables(summaries, summaries.size());
  }

  /** The same in so many lines, as far as leaving out tables and their last rows can do that. */
  public static String brief(List<Summary> summaries, int maxLines) {
    List<String> lines = briefWithTables(summaries, summaries.size()).lines().toList();
    for (int tables = summaries.size() - 1; lines.size() > maxLines && tables > 0; tables--) {
      lines = briefWithTables(summaries, tables).lines().toList();
    }
    Set<String> needed = briefWithTables(summaries, 0).lines().collect(Collectors.toSet());
    return TableTrimmer.trim(lines, needed, maxLines).stream()
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  /** What was recorded, and what the recordings warn of. */
  public static String sourcesAndWarnings(List<Summary> summaries) {
    TerminalReport report = new TerminalReport(summaries.get(0), new StringBuilder());
    report.sources();
    summaries.stream()
        .flatMap(it -> it.sources().stream())
        .flatMap(it -> it.warnings().stream())
        .distinct()
        .forEach(warning -> report.line("Warning: " + warning));
    return report.out.toString();
  }

  /** Only so many of the profiles have more than their headings. */
  private static String briefWithTables(List<Summary> summaries, int tables) {
    StringBuilder out = new StringBuilder();
    List<String> warned = new ArrayList<>();
    for (Summary summary : summaries) {
      TerminalReport report = new TerminalReport(summary, out);
      if (out.isEmpty()) {
        report.sources();
      } else if (summaries.indexOf(summary) <= tables && tables > 0) {
        report.line("");
      }
      report.heading(warned);
      warned.addAll(summary.accuracy().warnings());
      if (summaries.indexOf(summary) >= tables) {
        continue;
      }
      if (summary.requests() != null) {
        out.append(
            RequestsText.of(
                summary.kind(),
                summary.requests(),
                summary.kind().equals(Kind.REQUESTS) ? OTHER_ROWS : BRIEF_LINE_ROWS));
      } else if (summary.accuracy().walks() > 0 || summary.hasCalls()) {
        report.briefTables();
      }
      TimingTable timing = summary.timing();
      if (timing != null) {
        timing.limits().forEach(fact -> report.line(fact.label() + ": " + fact.text()));
      }
    }
    return out.toString();
  }

  /** Outside CPU and timing the innermost method is mostly the JDK's, and lines say more. */
  private void briefTables() {
    by();
    if (summary.timing() != null) {
      timing(METHOD_ROWS);
      return;
    }
    if (Kind.CPU.equals(summary.kind()) || summary.lines().isEmpty()) {
      methodsBySelf(BRIEF_ROWS);
    }
    hotLines(Kind.CPU.equals(summary.kind()) ? BRIEF_LINE_ROWS : BRIEF_ROWS);
    labels(BRIEF_LINE_ROWS);
    companion(BRIEF_LINE_ROWS);
    if (Kind.CPU.equals(summary.kind())) {
      line("");
      line(Wording.briefAccuracy(summary));
    }
  }

  private void sources() {
    List<Source> sources = summary.sources();
    first(sources, OTHER_ROWS).forEach(source -> line(Wording.source(source)));
    if (sources.size() > OTHER_ROWS) {
      String labels = Wording.labels(sources);
      line(
          "and "
              + Text.count(sources.size() - OTHER_ROWS, "more recording")
              + (labels.isEmpty() ? "" : "; in all, " + labels));
    }
  }

  private void heading(List<String> alreadyWarned) {
    line(Wording.headline(summary));
    summary.accuracy().warnings().stream()
        .filter(warning -> !alreadyWarned.contains(warning))
        .forEach(warning -> line("Warning: " + warning));
  }

  private void timing(int rows) {
    TimingTable timing = summary.timing();
    if (timing == null) {
      return;
    }
    section(timing.title());
    timingRow(timing.headings(), "Method");
    for (TimingTable.Row row : first(timing.rows(), rows)) {
      timingRow(row.cells(), row.name() + (row.remark().isEmpty() ? "" : ", " + row.remark()));
    }
    if (timing.rows().size() > rows) {
      List<String> blank = Collections.nCopies(timing.headings().size(), "");
      timingRow(blank, Text.count(timing.rows().size() - rows, "other") + "; --json has all");
    }
  }

  private void timingRow(List<String> cells, String name) {
    line(
        String.format(
                Locale.ROOT, "%14s %9s" + " %8s".repeat(cells.size() - 2) + "  ", cells.toArray())
            + name);
  }

  private void methodsBySelf(int rows) {
    List<HotMethod> hot = new ArrayList<>(summary.methods());
    hot.removeIf(method -> method.selfUnderJava() == 0);
    hot.sort(Comparator.comparingLong(HotMethod::selfUnderJava).reversed());
    if (summary.total() == 0 || !summary.kind().hasStacks()) {
      return;
    }
    section(terms.selfTitle());
    row("Self", Terms.column(summary.kind()), "Total", "Method");
    for (HotMethod method : first(hot, rows)) {
      long self = method.selfUnderJava();
      row(share(self), amount(self), share(method.total()), nameOf(method));
      callers(method);
    }
    if (hot.size() > rows) {
      long rest = hot.stream().skip(rows).mapToLong(HotMethod::selfUnderJava).sum();
      row(share(rest), amount(rest), "", Text.count(hot.size() - rows, "other"));
    }
    outsideJava();
  }

  private void callers(HotMethod method) {
    long self = method.selfUnderJava();
    Caller java = method.javaCaller();
    if (java != null) {
      note(part(java.value(), self) + " from " + java.name());
    }
    Caller application = method.applicationCaller();
    if (application != null
        && application.value() >= NOTABLE_PART * self
        && (java == null || !java.name().equals(application.name()))) {
      note(part(application.value(), self) + " under " + application.name());
    }
  }

  /** One row, or hundreds of the JIT compiler's functions would push the application's out. */
  private void outsideJava() {
    long value = summary.threads().stream().mapToLong(HotThread::outsideJava).sum();
    if (value == 0) {
      return;
    }
    String example = Kind.CPU.equals(summary.kind()) ? ", such as the JIT and GC" : "";
    row(share(value), amount(value), "", "threads outside Java" + example);
    Pool pool =
        Collections.max(
            ThreadPools.of(summary.threads()), Comparator.comparingLong(Pool::outsideJava));
    note(part(pool.outsideJava(), value) + " on " + pool.label());
    HotMethod hottest =
        Collections.max(summary.methods(), Comparator.comparingLong(HotMethod::outsideJava));
    if (hottest.outsideJava() >= NOTABLE_PART * value) {
      note(part(hottest.outsideJava(), value) + " in " + nameOf(hottest));
    }
  }

  private static String part(long part, long whole) {
    long percent = Math.min(Math.round(100.0 * part / whole), 99);
    return part == whole ? "all" : percent == 0 ? "<1%" : percent + "%";
  }

  /** A framework's long chain of calls would fill the table, so only its ends are named. */
  private void methodsByTotal() {
    List<HotMethod> hot = new ArrayList<>(summary.methods());
    hot.removeIf(method -> !method.kind().isJava());
    if (hot.isEmpty()) {
      return;
    }
    hot.sort(
        Comparator.comparingLong(HotMethod::total).reversed().thenComparingInt(HotMethod::depth));
    section("Java methods, with all that they call");
    row("Total", Terms.column(summary.kind()), "Self", "Method");
    for (int from = 0, rows = 0; from < hot.size() && rows < METHOD_ROWS; rows++) {
      double floor = (1 - CHAIN_TOLERANCE) * hot.get(from).total();
      int last = from;
      while (last + 1 < hot.size() && hot.get(last + 1).total() >= floor) {
        last++;
      }
      totalRow(hot.get(from));
      if (last - from >= LONGEST_CHAIN_SHOWN) {
        note("... " + (last - from - 1) + " more with about the same total");
        totalRow(hot.get(last));
        rows++;
        from = last;
      }
      from++;
    }
  }

  private void totalRow(HotMethod method) {
    long total = method.total();
    row(share(total), amount(total), share(method.self()), nameOf(method));
  }

  private void hotLines(int rows) {
    if (summary.lines().isEmpty()) {
      return;
    }
    section(terms.linesTitle());
    for (HotLine line : first(summary.lines(), rows)) {
      row(line.value(), line.method() + "(" + Wording.place(line) + ")" + counted(line.count()));
    }
  }

  private void by() {
    String key = summary.by();
    if (key != null) {
      labels(Wording.byTitle(key), summary.byValues(), BY_ROWS);
    }
  }

  private void labels(int rows) {
    if (!summary.kind().labelKey().equals(summary.by())) {
      labels(terms.labelsTitle(), summary.labels(), rows);
    }
  }

  private void otherKeys() {
    List<String> keys = summary.kind().labelKeys();
    if (keys.size() > 1 && summary.by() == null) {
      line("");
      line(
          "For its other labels, add --by "
              + String.join(" or --by ", keys.subList(1, keys.size()))
              + ".");
    }
  }

  /** What lacks the label comes last, and is never among the others. */
  private void labels(String title, List<Label> all, int rows) {
    if (all.isEmpty()) {
      return;
    }
    section(title);
    List<Label> named = all.stream().filter(label -> !label.name().isEmpty()).toList();
    first(named, rows).forEach(this::row);
    if (named.size() > rows) {
      long rest = named.stream().skip(rows).mapToLong(Label::value).sum();
      row(rest, Text.count(named.size() - rows, "other"));
    }
    all.stream().filter(label -> label.name().isEmpty()).forEach(this::row);
  }

  private void row(Label label) {
    row(label.value(), Wording.orNone(label.name()) + counted(label.count()));
  }

  private void companion(int rows) {
    Summary companion = summary.companion();
    if (companion != null) {
      new TerminalReport(companion, out).hotLines(rows);
      if (Kind.HOLDERS.equals(companion.kind())) {
        new TerminalReport(companion, out).unseenHolders();
      }
      line("");
      line(Wording.companion(companion));
    }
  }

  /** These have no line, and would otherwise be missing from the holders' table. */
  private void unseenHolders() {
    if (summary.lines().isEmpty() && summary.total() > 0) {
      section(terms.linesTitle());
    }
    summary
        .accuracy()
        .broken()
        .forEach(broken -> row(broken.value(), "unknown: " + broken.reason()));
  }

  private String counted(long count) {
    return Wording.counted(summary.kind(), count);
  }

  private String amount(long value) {
    return Text.amount(summary.kind(), value);
  }

  private void threads() {
    List<HotThread> threads = summary.threads();
    if (!Wording.isSampled(summary.kind())
        || Wording.isMeasured(summary.kind())
        || Kind.PAUSES.equals(summary.kind())
        || (!summary.hasThreads() && threads.size() == 1)) {
      return;
    }
    section("Threads");
    if (threads.size() <= OTHER_ROWS) {
      threads.forEach(thread -> row(thread.value(), thread.name()));
      return;
    }
    List<Pool> pools = ThreadPools.of(threads);
    for (Pool pool : first(pools, OTHER_ROWS)) {
      String busiest = ", the busiest " + share(pool.threads().get(0).value());
      row(pool.value(), pool.label() + (pool.threads().size() > 1 ? busiest : ""));
    }
    List<HotThread> rest =
        pools.stream().skip(OTHER_ROWS).flatMap(pool -> pool.threads().stream()).toList();
    if (!rest.isEmpty()) {
      row(rest.stream().mapToLong(HotThread::value).sum(), Text.count(rest.size(), "other"));
    }
  }

  private void accuracy() {
    section("Accuracy");
    for (Wording.Fact fact : Wording.accuracy(summary)) {
      line(String.format(Locale.ROOT, "  %-16s %s", fact.label(), fact.text()));
    }
  }

  private static String nameOf(HotMethod method) {
    FrameKind kind = method.kind();
    if (kind == FrameKind.JAVA || kind.isMarker()) {
      return method.name();
    }
    if (method.name().equals(method.file())) {
      return "unnamed code in " + method.file();
    }
    boolean hasLibrary = kind == FrameKind.NATIVE && !method.file().isEmpty();
    return method.name() + " (" + (hasLibrary ? method.file() : Wording.label(kind)) + ")";
  }

  private String share(long value) {
    return Text.percent(value, summary.total());
  }

  private void note(String text) {
    row("", "", "", "    " + text);
  }

  private void section(String title) {
    line("");
    line(title);
  }

  private void row(String share, String time, String otherShare, String name) {
    String format =
        summary.kind().unit() == Kind.Unit.COUNT ? "%8s %14s %7s  %s" : "%8s %9s %7s  %s";
    line(String.format(Locale.ROOT, format, share, time, otherShare, name));
  }

  private void row(long value, String name) {
    line(String.format(Locale.ROOT, "%8s %9s  %s", share(value), amount(value), name));
  }

  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }

  private static <T> List<T> first(List<T> all, int count) {
    return all.subList(0, Math.min(count, all.size()));
  }
}
