package dev.borescope.internal.report.heap;

import static dev.borescope.internal.report.heap.Lines.named;
import static dev.borescope.internal.report.heap.Lines.share;
import static dev.borescope.internal.report.text.Text.number;

import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.Origin;
import dev.borescope.internal.heap.analysis.OutOfMemory;
import dev.borescope.internal.heap.analysis.Paths;
import dev.borescope.internal.heap.analysis.Route;
import dev.borescope.internal.heap.analysis.Site;
import dev.borescope.internal.heap.analysis.Suspect;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Suspects and paths from roots, as text. */
public final class LeaksText {
  private static final int WIDTH = 100;
  private static final String INDENT = "   ";

  /**
   * From this share of a class's objects, its allocating lines are as good as the suspect's own.
   */
  private static final double MOSTLY_HELD = 0.9;

  private static final int FIRST_ORIGIN_FRAMES = 4;
  private static final int STACK_FRAMES = 4;
  private static final double MUCH_UNREACHABLE = 0.25;

  /** A JVM's archived objects and allocation buffers can look like this much garbage. */
  private static final long LEAST_UNREACHABLE_BYTES = 4_000_000;

  private LeaksText() {}

  /**
   * Describes the suspects.
   *
   * @param command what to type to open the dominator tree at an object, less its id
   */
  public static String leaks(Leaks leaks, String command) {
    Lines lines = new Lines();
    OutOfMemory error = leaks.outOfMemory();
    if (error != null) {
      lines.add(error(leaks, error));
      stack(error.stack(), error.line(), lines, INDENT);
    }
    lines.gap(headline(leaks));
    notes(leaks).forEach(note -> wrap(lines, note));
    for (int at = 0; at < leaks.suspects().size(); at++) {
      Suspect suspect = leaks.suspects().get(at);
      lines.add("");
      wrap(lines, (at + 1) + ". " + amount(suspect, leaks) + ": " + suspect.description());
      details(suspect, lines, INDENT);
    }
    lines.more("", leaks.moreSuspects());
    if (!leaks.cleared().isEmpty()) {
      lines.gap("Large, but no suspect");
      for (Leaks.Cleared cleared : leaks.cleared()) {
        wrap(lines, "-  " + cleared(cleared, leaks));
      }
    }
    if (leaks.suspects().isEmpty()) {
      lines.gap(
          "A small leak shows only by growing: take another dump later, and use 'heap diff'.");
    } else {
      Item largest = leaks.suspects().get(0).largest();
      lines.add("");
      // The values of a ClassValue are not in the tree.
      if (largest.retainedBytes() > 0) {
        lines.add("Look inside:  " + command + " " + largest.id());
      }
      lines.add(
          "One dump shows what is large. To see what grows, take another and use 'heap diff'.");
      if (leaks.suspects().stream()
          .allMatch(one -> one.allocation() == null && one.origins() == null)) {
        lines.add(
            "For the allocating lines, add a recording that was made with --alloc: 'heap leaks DUMP app.bore'.");
      }
    }
    return lines.toString();
  }

  public static String paths(Paths.Result result, String target) {
    Lines lines = new Lines();
    Item item = result.target();
    if (item != null && result.objects() == 0) {
      return lines.add(named(item) + " is unreachable: no root leads to it.").toString();
    }
    lines.add(
        item != null
            ? named(item) + " retains " + Text.size(item.retainedBytes()) + "."
            : target + " has " + Text.count(result.objects(), "reachable instance") + ".");
    if (result.weaklyHeld() > 0) {
      String which = item != null ? "it" : number(result.weaklyHeld()) + " of them";
      lines.add(
          "Only weak, soft or finalizer references lead to " + which + "; --weak shows those.");
    }
    if (result.shared() > 0) {
      lines.add(
          number(result.shared()) + " of them are held in more than one way, and count for each.");
    }
    for (Route route : result.routes()) {
      String count =
          item != null
              ? "Through "
              : number(route.objects())
                  + " ("
                  + Text.percent(route.objects(), result.objects())
                  + ") through ";
      route(route, lines.gap(count + route.holder()), "  ");
    }
    return lines.more("", result.moreRoutes()).toString();
  }

  static String headline(Leaks leaks) {
    long count = leaks.suspects().size() + leaks.moreSuspects();
    return (count == 0 ? "No suspect" : Text.count(count, "suspect"))
        + " in "
        + Text.size(leaks.usedBytes())
        + " of used heap"
        + (leaks.offHeapBytes() < leaks.leastBytes()
            ? ""
            : ", and " + Text.size(leaks.offHeapBytes()) + " of buffers outside it");
  }

  static String error(Leaks leaks, OutOfMemory error) {
    String thread = error.thread().name();
    Long max = error.maxHeapBytes();
    return "java.lang.OutOfMemoryError in "
        + (thread == null ? "a thread with no name" : "thread \"" + thread + "\"")
        + (error.line() == null ? "" : ", at " + error.line())
        + (max == null
            ? ""
            : ", with " + Text.size(leaks.usedBytes()) + " of " + Text.size(max) + " in use");
  }

  /** What to know before reading the suspects. */
  static List<String> notes(Leaks leaks) {
    List<String> notes = new ArrayList<>();
    OutOfMemory error = leaks.outOfMemory();
    if (error != null && error.maxHeapBytes() == null) {
      notes.add(
          "The dump does not show the heap's limit. If that is far above what is used, the line"
              + " that threw asked for one huge array, and the suspects may be innocent.");
    }
    long all = leaks.usedBytes() + leaks.unreachableBytes();
    if (leaks.unreachableBytes() >= Math.max(all * MUCH_UNREACHABLE, LEAST_UNREACHABLE_BYTES)) {
      notes.add(
          Text.size(leaks.unreachableBytes())
              + " more ("
              + Text.percent(leaks.unreachableBytes(), all)
              + " of the dump) is unreachable, and left out: garbage, unless a warning says"
              + " otherwise. 'heap classes --no-retained' counts it too.");
    }
    return notes;
  }

  static String amount(Suspect suspect, Leaks leaks) {
    return switch (suspect.kind()) {
      case REQUEST -> "One request";
      case CLASS_VALUE -> Text.size(suspect.retainedBytes()) + " besides the used heap";
      default -> amount(suspect.retainedBytes(), suspect.offHeapBytes(), leaks);
    };
  }

  static String cleared(Leaks.Cleared cleared, Leaks leaks) {
    return amount(cleared.retainedBytes(), cleared.offHeapBytes(), leaks)
        + ": "
        + cleared.description()
        + " "
        + cleared.reason();
  }

  private static String amount(long retained, long offHeap, Leaks leaks) {
    return offHeap == 0
        ? share(retained, leaks.usedBytes())
        : Text.size(offHeap) + " outside the heap and " + Text.size(retained) + " in it";
  }

  /** The innermost frames, and the line to look at if that is further out. */
  private static void stack(List<String> stack, @Nullable String line, Lines lines, String indent) {
    int marked = line == null ? 0 : stack.indexOf(line);
    for (int at = 0; at < stack.size(); at++) {
      if (at < STACK_FRAMES || (at >= marked && at < marked + STACK_FRAMES)) {
        lines.add(indent + "at " + stack.get(at));
      } else if (at == STACK_FRAMES || at == marked + STACK_FRAMES) {
        lines.add(indent + "...");
      }
    }
  }

  static void details(Suspect suspect, Lines lines, String indent) {
    for (Suspect.Overlap overlap : suspect.overlaps()) {
      lines.add(
          indent
              + "Overlaps suspect "
              + overlap.suspect()
              + ": both count the same "
              + Text.size(overlap.bytes()));
    }
    for (Suspect.LikeThreads group : suspect.threads()) {
      lines.add(
          indent
              + Text.count(group.threads(), "thread")
              + (group.name() == null
                  ? ""
                  : (group.threads() == 1 ? ", \"" : ", such as \"") + group.name() + "\"")
              + ": "
              + group.state());
      stack(group.stack(), group.line(), lines, indent + "  ");
    }
    Site site = suspect.allocation();
    if (site != null) {
      String part =
          site.objects() == site.examined()
              ? ""
              : " (" + Text.percent(site.objects(), site.examined()) + " of them)";
      lines.add(indent + "Allocated at " + site.line() + part);
    }
    List<Origin> origins = suspect.origins();
    if (origins != null && !suspect.contents().isEmpty()) {
      origins(origins, lines, indent);
    }
    for (Route route : suspect.routes()) {
      String part =
          route.objects() >= suspect.routedHolders()
              ? "Path"
              : "Path to " + Text.percent(route.objects(), suspect.routedHolders()) + " of them";
      route(route, lines.add(indent + part), indent + "  ");
    }
    if (!suspect.contents().isEmpty()) {
      lines.add(indent + "Contents");
    }
    lines.table(
        indent + "  ",
        suspect.contents().stream()
            .map(row -> List.of(Text.size(row.shallowBytes()), number(row.objects()), row.name()))
            .toList());
  }

  private static void origins(List<Origin> origins, Lines lines, String indent) {
    if (origins.isEmpty()) {
      lines.add(
          indent
              + "No sampled survivor is like its objects: they are few, or older than the recording.");
      return;
    }
    lines.add(indent + "Allocated, by the recording's estimate of what is alive");
    List<List<String>> rows = new ArrayList<>();
    for (Origin origin : origins) {
      String elsewhere =
          origin.heldShare() >= MOSTLY_HELD
              ? ""
              : String.format(
                  Locale.ROOT,
                  ", though %.0f%% of the like objects are held elsewhere",
                  100 * (1 - origin.heldShare()));
      rows.add(List.of(Text.size(origin.liveBytes()), origin.className() + elsewhere));
      List<String> stack = origin.stack();
      stack.stream()
          .skip(stack.indexOf(origin.line()))
          .limit(origin.equals(origins.get(0)) ? FIRST_ORIGIN_FRAMES : 1)
          .forEach(frame -> rows.add(List.of("", "  at " + frame)));
    }
    lines.table(indent + "  ", rows);
  }

  private static void route(Route route, Lines lines, String indent) {
    for (int at = 0; at < route.steps().size(); at++) {
      Route.Step step = route.steps().get(at);
      if (step.further() > 0) {
        lines.add(indent + "... " + Text.count(step.further(), "more step"));
      }
      String field = step.field();
      boolean isPlain = !field.isEmpty() && !field.startsWith("[") && !field.startsWith("<");
      String lead =
          at == 0
              ? "root (" + route.root() + "):"
              : (isPlain ? "." + field : field.isEmpty() ? "..." : field)
                  + (step.weak() ? " (weak) ->" : " ->");
      lines.add(
          indent
              + lead
              + " "
              + step.title()
              + (step.id() == null ? "" : " " + step.id())
              + (step.further() == Route.Step.SOME ? ", some through more of them" : ""));
    }
  }

  private static void wrap(Lines lines, String sentence) {
    String rest = sentence;
    for (int space;
        rest.length() > WIDTH && (space = rest.lastIndexOf(' ', WIDTH)) > INDENT.length(); ) {
      lines.add(rest.substring(0, space));
      rest = INDENT + rest.substring(space + 1);
    }
    lines.add(rest);
  }
}
