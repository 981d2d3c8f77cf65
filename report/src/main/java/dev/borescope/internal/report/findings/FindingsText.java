package dev.borescope.internal.report.findings;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Findings and slow calls as parts of the terminal's report. Each starts with a blank line. */
public final class FindingsText {
  private static final int CALL_ROWS = 10;

  private FindingsText() {}

  /**
   * In so many lines at most, with the blank one. The first findings keep most of their details.
   */
  public static String findings(Findings findings, int maxLines) {
    List<Finding> all = findings.all();
    List<String> lines = new ArrayList<>();
    int spare = maxLines - 2 - all.size();
    // The first is whole, and every other has its cost and remedy before any has its evidence.
    int[] shown = new int[all.size()];
    for (int round = 0; round < 2; round++) {
      for (int at = 0; at < all.size(); at++) {
        int size = details(all.get(at), findings).size();
        int more =
            Math.max(
                0, Math.min(spare, (round == 0 && at > 0 ? Math.min(2, size) : size) - shown[at]));
        shown[at] += more;
        spare -= more;
      }
    }
    for (int at = 0; at < all.size(); at++) {
      lines.add("  " + (at + 1) + ". " + all.get(at).text());
      List<String> details = new ArrayList<>(details(all.get(at), findings));
      while (details.size() > shown[at]) {
        details.remove(details.size() > 2 ? details.size() - 2 : details.size() - 1);
      }
      String line = all.get(at).line();
      if (!details.isEmpty() && details.stream().noneMatch(it -> it.contains(line))) {
        details.set(0, "At " + line + ". " + details.get(0));
      }
      details.forEach(sentence -> lines.add("     " + sentence));
    }
    if (all.isEmpty() && !findings.checked().isEmpty()) {
      lines.add("  None. Checked: " + String.join(", ", findings.checked()) + ".");
      Stream.of(findings.causes().longestWait())
          .filter(it -> !it.isEmpty())
          .forEach(it -> lines.add("  " + it));
    }
    long warmUp = findings.causes().warmUpNanos();
    return section(
        "Findings" + (warmUp == 0 ? "" : ", after " + Text.duration(warmUp) + " of warming up"),
        lines);
  }

  /** Its cost, its victims, its evidence and its remedy, a sentence each. */
  public static List<String> details(Finding finding, Findings findings) {
    List<String> details = new ArrayList<>();
    if (finding.costNanos() > 0) {
      double share = (double) finding.costNanos() / findings.causes().workNanos();
      details.add(
          "It costs "
              + Text.duration(finding.costNanos())
              + ", "
              + Amounts.percent(share)
              + " of the work's time.");
    }
    finding.victims().forEach(victim -> details.add("Because of it, " + victim + "."));
    details.addAll(finding.evidence());
    if (!finding.remedy().isEmpty()) {
      details.add("Remedy: " + finding.remedy());
    }
    return details;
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
