package dev.borescope.internal.report.findings;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Findings and slow calls as parts of the terminal's report. Each starts with a blank line. */
public final class FindingsText {
  private static final int CALL_ROWS = 10;

  private FindingsText() {}

  public static String findings(Findings findings, boolean withEvidence) {
    List<String> lines = new ArrayList<>();
    for (Finding finding : findings.all()) {
      lines.add("  * " + finding.text());
      if (withEvidence) {
        finding.evidence().forEach(sentence -> lines.add("      " + sentence));
      }
    }
    return section("Findings", lines);
  }

  /** Lists the first of them, and explains the one with this number, counting from 1. */
  public static String slowCalls(Findings findings, int explained) {
    List<SlowCall> calls = findings.slowCalls();
    if (calls.isEmpty()) {
      return findings.isOverflowed()
          ? "\nThere are too many events to find the slow calls and requests; narrow them with --from and --to.\n"
          : "";
    }
    List<String> lines = new ArrayList<>();
    for (int number = 1;
        number <= Math.min(calls.size(), Math.max(CALL_ROWS, explained));
        number++) {
      SlowCall slow = calls.get(number - 1);
      String length = (slow.call().exit() == null ? ">" : "") + Text.duration(slow.call().nanos());
      lines.add(
          String.format(Locale.ROOT, "%8d %9s  %s", number, length, SlowCall.text(slow.call())));
    }
    String title = "Slowest traced calls; --call N explains any of " + calls.size();
    return section(title, lines) + story(calls.get(explained - 1), explained);
  }

  private static String story(SlowCall slow, int number) {
    List<String> lines = new ArrayList<>();
    lines.add("  " + SlowCall.text(slow.call()) + " took " + slow.length() + ".");
    lines.add("  " + slow.reason());
    lines.add("  " + CallStory.context(slow));
    for (CallStory.Section section : CallStory.sections(slow)) {
      lines.add("  " + section.title());
      for (CallStory.Row row : section.rows()) {
        lines.add(String.format(Locale.ROOT, "%18s  %s", row.amount(), row.text()));
      }
    }
    return section("Why was call " + number + " slow?", lines);
  }

  private static String section(String title, List<String> lines) {
    return lines.isEmpty()
        ? ""
        : lines.stream().map(Text::printable).collect(joining("\n", "\n" + title + "\n", "\n"));
  }
}
