package dev.borescope.internal.report.requests;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The slowest requests as a part of the terminal's report. */
public final class SlowRequestsText {
  private static final int ROWS = 8;

  private SlowRequestsText() {}

  /** Lists the first of them, and explains the one with this number, counting from 1. */
  public static String of(List<SlowRequest> all, int explained) {
    if (all.isEmpty()) {
      return "";
    }
    Table list =
        new Table("Slowest requests; --request N explains any of " + all.size(), "", "", "", "");
    for (int number = 1; number <= Math.min(all.size(), Math.max(ROWS, explained)); number++) {
      SlowRequest slow = all.get(number - 1);
      list.row(
          "      " + number,
          (slow.isOpen() ? ">" : "") + Text.duration(slow.nanos()),
          slow.split().largest().heading,
          slow.endpoint() + (slow.isOpen() ? ", still open" : slow.failed() ? ", an error" : ""));
    }
    return list + story(all.get(explained - 1), explained);
  }

  private static String story(SlowRequest slow, int number) {
    List<String> lines = new ArrayList<>();
    String length = Text.duration(slow.nanos());
    lines.add(
        slow.endpoint()
            + (slow.isOpen()
                ? " was still open after "
                : slow.failed() ? " failed after " : " took ")
            + length
            + ".");
    lines.add(slow.reason());
    lines.add(
        "It began at "
            + ClockTimes.local().toMillisecond(Instant.EPOCH.plusNanos(slow.start()))
            + " on "
            + slow.lane().thread()
            + (slow.traceId().isEmpty() ? "" : ", in the trace " + slow.traceId())
            + "."
            + (slow.medianNanos() == 0
                ? ""
                : " Its endpoint's median is " + Text.duration(slow.medianNanos()) + "."));
    lines.add(
        Arrays.stream(Part.values())
            .filter(part -> slow.split().of(part) > 0)
            .map(part -> part.heading + " " + Text.duration(slow.split().of(part)))
            .collect(joining(", ", "Its time: ", ".")));
    for (SlowRequest.Section section : slow.sections()) {
      Kind kind = section.kind();
      lines.add(Terms.of(kind).duringCall() + ": " + Text.amount(kind, section.value()));
      for (SlowRequest.Item item : section.items()) {
        String calls =
            kind.isMadeWith(Kind.REQUESTS) && item.count() > 1
                ? Text.count(item.count(), kind.counted()) + ": "
                : "";
        String at = item.label().isEmpty() || item.line().isEmpty() ? "" : ", at ";
        String what = item.label() + at + item.line();
        lines.add(
            String.format(
                Locale.ROOT,
                "%16s  %s",
                Text.amount(kind, item.value()),
                calls + (what.isEmpty() ? "no stack" : what)));
      }
    }
    return lines.stream()
        .map(line -> "  " + Text.printable(line))
        .collect(joining("\n", "\nWhy was request " + number + " slow?\n", "\n"));
  }
}
