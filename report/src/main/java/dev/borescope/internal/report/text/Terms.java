package dev.borescope.internal.report.text;

import dev.borescope.internal.model.Kind;
import java.util.Locale;

/**
 * The words for one kind of profile. They follow from its title, unit and keys, and the table here
 * has better ones for some kinds.
 *
 * @param ofAmount what follows the total in a headline
 * @param width what the width of a frame stands for
 * @param selfTitle the heading of methods by their own amount
 * @param linesTitle the heading of lines
 * @param labelsTitle the heading of its own label's values
 * @param duringCall the heading of its part of a slow call
 * @param counted the noun for a row's count, or empty if the count adds nothing to the amount
 */
public record Terms(
    String ofAmount,
    String width,
    String selfTitle,
    String linesTitle,
    String labelsTitle,
    String duringCall,
    String counted) {
  public static Terms of(Kind kind) {
    return switch (kind.id()) {
      case "cpu" ->
          new Terms(
              " of CPU",
              "CPU time",
              "Hot methods, by time in their own code",
              "Hot lines, with the JDK and native code that they call",
              "",
              "On a CPU",
              "");
      case "wall" ->
          new Terms(
              " of threads' time",
              "elapsed time, summed over threads",
              "Where threads were",
              "The application's lines, with the JDK and native code that they call",
              "States",
              "Elapsed time",
              "");
      case "alloc" ->
          new Terms(
              " allocated",
              "bytes allocated",
              "Methods that allocate",
              "Allocating lines, with the JDK code that they call",
              "Classes",
              "Allocated",
              "object");
      case "live" ->
          new Terms(
              " live",
              "bytes still live",
              "Methods that allocated what is still live",
              "Still live, by allocating line",
              "Classes",
              "",
              "object");
      case "locks" ->
          new Terms(
              " blocked on locks",
              "time blocked",
              "Methods that blocked",
              "Lines that blocked",
              "Locks",
              "Blocked on locks",
              "wait");
      case "holders" ->
          new Terms(
              " of waiting, as sampled for its holders,",
              "time that others waited",
              "Methods that the holder was in",
              "What the holders were doing meanwhile",
              "Locks",
              "",
              "");
      case "time" ->
          new Terms(
              " in timed methods",
              "time",
              "Timed methods, less the timed methods that they call",
              "Lines",
              "",
              "",
              "");
      case "calls" ->
          new Terms(" calls", "the number of calls", "Methods, by calls", "Lines", "", "", "");
      case "exceptions" ->
          new Terms(
              " exceptions",
              "the number of exceptions",
              "Methods that made them",
              "Lines that made them, with the JDK code that they call",
              "Classes",
              "Exceptions",
              "");
      case "native" ->
          new Terms(
              " of native memory held",
              "bytes still held",
              "Methods that allocated what is still held",
              "Still held, by allocating line",
              "Libraries",
              "",
              "block");
      case "pauses" -> measured(kind, " in GC pauses", "Collections", "");
      case "requests" -> measured(kind, " in requests", "Endpoints", "");
      case "sql" -> measured(kind, " in SQL", "Statements", "In SQL");
      case "io" -> measured(kind, " in I/O", "Peers and files", "In I/O");
      case "queue" -> measured(kind, " waiting for pools", "Pools", "Waiting for pools");
      case "busy" -> measured(kind, " of pools' threads and connections in use", "Pools", "");
      case "traffic" -> measured(kind, " read and written", "Peers and files", "");
      case "parts" ->
          new Terms(" of requests' time with a known cause", "time", "", "", "Parts", "", "");
      case "open" -> measured(kind, " of age in open requests", "Endpoints", "");
      default -> derived(kind);
    };
  }

  private static Terms measured(Kind kind, String ofAmount, String labelsTitle, String during) {
    Terms plain = derived(kind);
    return new Terms(
        ofAmount,
        plain.width,
        plain.selfTitle,
        plain.linesTitle,
        labelsTitle,
        during,
        plain.counted);
  }

  private static Terms derived(Kind kind) {
    String nouns = kind.counted() + "s";
    boolean isCount = kind.unit() == Kind.Unit.COUNT;
    String ofCount =
        " " + nouns + (nouns.equalsIgnoreCase(kind.title()) ? "" : " (" + kind.title() + ")");
    String width =
        switch (kind.unit()) {
          case NANOS -> "time in " + kind.title();
          case BYTES -> "bytes of " + kind.title();
          case COUNT -> "the number of " + nouns;
        };
    return new Terms(
        isCount ? ofCount : " of " + kind.title(),
        width,
        "Methods, by " + width,
        "Lines, by " + width,
        "Values of " + kind.labelKey(),
        capital(kind.title()) + (kind.shape() == Kind.Shape.LEVEL ? ", added" : ""),
        isCount || kind.hasInterval() ? "" : kind.counted());
  }

  /** Whether its samples say what their thread was doing at the time, and no other kind's do so. */
  public static boolean showsActivity(Kind kind) {
    return !of(kind).duringCall().isEmpty();
  }

  /** The heading of a column of amounts. */
  public static String column(Kind kind) {
    return switch (kind.unit()) {
      case NANOS -> "Time";
      case BYTES -> "Bytes";
      case COUNT -> capital(kind.counted()) + "s";
    };
  }

  /** The name of its unit in JSON, and so of a field with an amount. */
  public static String unitField(Kind kind) {
    return Kind.CALLS.equals(kind) ? "calls" : kind.unit().name().toLowerCase(Locale.ROOT);
  }

  /**
   * The name of a row's count in JSON, or empty if it has none. A file's own noun could be the name
   * of another field.
   */
  public static String countField(Kind kind) {
    String noun = of(kind).counted();
    return noun.isEmpty()
        ? ""
        : Kind.BUILT_IN.contains(kind) && !kind.isMadeWith(Kind.REQUESTS) ? noun + "s" : "count";
  }

  public static String capital(String words) {
    return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }
}
