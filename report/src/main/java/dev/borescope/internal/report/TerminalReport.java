package dev.borescope.internal.report;

import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.ThreadPools.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A summary as plain text. Names come last on their lines and are never cut. */
public final class TerminalReport {
  private static final int METHOD_ROWS = 12;
  private static final int BRIEF_ROWS = 5;
  private static final int BRIEF_LINE_ROWS = 3;
  private static final int OTHER_ROWS = 8;
  private static final double NOTABLE_PART = 0.2;

  /** Methods whose totals are within this part of each other are usually one chain of calls. */
  private static final double CHAIN_TOLERANCE = 0.02;

  private static final int LONGEST_CHAIN_SHOWN = 4;

  private final Summary summary;
  private final StringBuilder out = new StringBuilder();

  private TerminalReport(Summary summary) {
    this.summary = summary;
  }

  public static String full(Summary summary) {
    TerminalReport report = new TerminalReport(summary);
    report.heading();
    if (summary.cpuNanos() > 0) {
      report.methodsBySelf(METHOD_ROWS);
      report.methodsByTotal();
      report.hotLines(OTHER_ROWS);
      report.threads();
    }
    report.accuracy();
    return report.out.toString();
  }

  /** The few lines that follow a recorded command's own output. */
  public static String brief(Summary summary) {
    TerminalReport report = new TerminalReport(summary);
    report.heading();
    if (summary.accuracy().walks() > 0) {
      report.methodsBySelf(BRIEF_ROWS);
      report.hotLines(BRIEF_LINE_ROWS);
      report.line("");
      report.line(Wording.briefAccuracy(summary));
    }
    return report.out.toString();
  }

  private void heading() {
    List<Source> sources = summary.sources();
    first(sources, OTHER_ROWS).forEach(source -> line(Wording.source(source)));
    if (sources.size() > OTHER_ROWS) {
      line("and " + Text.count(sources.size() - OTHER_ROWS, "more recording"));
    }
    line(Wording.headline(summary));
    summary.accuracy().warnings().forEach(warning -> line("Warning: " + warning));
  }

  private void methodsBySelf(int rows) {
    List<HotMethod> hot = new ArrayList<>(summary.methods());
    hot.removeIf(method -> method.selfNanosUnderJava() == 0);
    hot.sort(Comparator.comparingLong(HotMethod::selfNanosUnderJava).reversed());
    section("Hot methods, by time in their own code");
    row("Self", "Time", "Total", "Method");
    for (HotMethod method : first(hot, rows)) {
      long self = method.selfNanosUnderJava();
      row(share(self), Text.duration(self), share(method.totalNanos()), nameOf(method));
      callers(method);
    }
    if (hot.size() > rows) {
      long rest = hot.stream().skip(rows).mapToLong(HotMethod::selfNanosUnderJava).sum();
      row(share(rest), Text.duration(rest), "", Text.count(hot.size() - rows, "other"));
    }
    outsideJava();
  }

  private void callers(HotMethod method) {
    long self = method.selfNanosUnderJava();
    Caller java = method.javaCaller();
    if (java != null) {
      note(part(java.nanos(), self) + " from " + java.name());
    }
    Caller application = method.applicationCaller();
    if (application != null
        && application.nanos() >= NOTABLE_PART * self
        && (java == null || !java.name().equals(application.name()))) {
      note(part(application.nanos(), self) + " under " + application.name());
    }
  }

  /** One row, or hundreds of the JIT compiler's functions would push the application's out. */
  private void outsideJava() {
    long nanos = summary.threads().stream().mapToLong(HotThread::outsideJavaNanos).sum();
    if (nanos == 0) {
      return;
    }
    row(share(nanos), Text.duration(nanos), "", "threads outside Java, such as the JIT and GC");
    Pool pool =
        Collections.max(
            ThreadPools.of(summary.threads()), Comparator.comparingLong(Pool::outsideJavaNanos));
    note(part(pool.outsideJavaNanos(), nanos) + " on " + pool.label());
    HotMethod hottest =
        Collections.max(summary.methods(), Comparator.comparingLong(HotMethod::outsideJavaNanos));
    if (hottest.outsideJavaNanos() >= NOTABLE_PART * nanos) {
      note(part(hottest.outsideJavaNanos(), nanos) + " in " + nameOf(hottest));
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
        Comparator.comparingLong(HotMethod::totalNanos)
            .reversed()
            .thenComparingInt(HotMethod::depth));
    section("Java methods, by time with all that they call");
    row("Total", "Time", "Self", "Method");
    for (int from = 0, rows = 0; from < hot.size() && rows < METHOD_ROWS; rows++) {
      double floor = (1 - CHAIN_TOLERANCE) * hot.get(from).totalNanos();
      int last = from;
      while (last + 1 < hot.size() && hot.get(last + 1).totalNanos() >= floor) {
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
    long total = method.totalNanos();
    row(share(total), Text.duration(total), share(method.selfNanos()), nameOf(method));
  }

  private void hotLines(int rows) {
    if (summary.lines().isEmpty()) {
      return;
    }
    section("Hot lines, with the JDK and native code that they call");
    for (HotLine line : first(summary.lines(), rows)) {
      row(line.nanos(), line.method() + "(" + Wording.place(line) + ")");
    }
  }

  private void threads() {
    List<HotThread> threads = summary.threads();
    section("Threads");
    if (threads.size() <= OTHER_ROWS) {
      threads.forEach(thread -> row(thread.nanos(), thread.name()));
      return;
    }
    List<Pool> pools = ThreadPools.of(threads);
    for (Pool pool : first(pools, OTHER_ROWS)) {
      String busiest = ", the busiest " + share(pool.threads().get(0).nanos());
      row(pool.nanos(), pool.label() + (pool.threads().size() > 1 ? busiest : ""));
    }
    List<HotThread> rest =
        pools.stream().skip(OTHER_ROWS).flatMap(pool -> pool.threads().stream()).toList();
    if (!rest.isEmpty()) {
      row(rest.stream().mapToLong(HotThread::nanos).sum(), Text.count(rest.size(), "other"));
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

  private String share(long nanos) {
    return Text.percent(nanos, summary.cpuNanos());
  }

  private void note(String text) {
    row("", "", "", "    " + text);
  }

  private void section(String title) {
    line("");
    line(title);
  }

  private void row(String share, String time, String otherShare, String name) {
    line(String.format(Locale.ROOT, "%8s %9s %7s  %s", share, time, otherShare, name));
  }

  private void row(long nanos, String name) {
    line(String.format(Locale.ROOT, "%8s %9s  %s", share(nanos), Text.duration(nanos), name));
  }

  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }

  private static <T> List<T> first(List<T> all, int count) {
    return all.subList(0, Math.min(count, all.size()));
  }
}
