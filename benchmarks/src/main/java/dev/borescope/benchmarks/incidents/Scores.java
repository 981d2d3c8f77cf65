package dev.borescope.benchmarks.incidents;

/** Prints one tool's table, and adds it up. */
final class Scores {
  private static final String ROW = "%-7s %-16s %-19s %-22s %s";
  private static final int TEXT_LENGTH = 220;

  private final String tool;
  private int incidents;
  private int first;
  private int anywhere;
  private int located;
  private int healthy;
  private int quiet;
  private int skipped;

  Scores(String tool) {
    this.tool = tool;
    System.out.println(ROW.formatted("", "Program", "Expected", tool, "First finding"));
  }

  void add(Program program, Verdict verdict) {
    if (program.isHealthy()) {
      healthy++;
      quiet += verdict.right() ? 1 : 0;
    } else {
      incidents++;
      first += verdict.right() ? 1 : 0;
      anywhere += verdict.anywhere() ? 1 : 0;
      located += verdict.located() ? 1 : 0;
    }
    String mark = verdict.right() ? "right" : verdict.anywhere() ? "later" : "wrong";
    print(mark, program, verdict.got(), verdict.text());
  }

  void skip(Program program, String reason) {
    skipped++;
    print("-", program, "not scored", reason);
  }

  String totals() {
    return "%s: right first on %d of %d incidents (%.0f%%), anywhere on %d, by cause and method alone on %d; quiet on %d of %d healthy programs; %d not scored"
        .formatted(
            tool,
            first,
            incidents,
            100.0 * first / Math.max(1, incidents),
            anywhere,
            located,
            quiet,
            healthy,
            skipped);
  }

  private static void print(String mark, Program program, String got, String text) {
    String line = text.replaceAll("\\s+", " ");
    String shown = line.length() > TEXT_LENGTH ? line.substring(0, TEXT_LENGTH) + "..." : line;
    System.out.println(
        ROW.formatted(mark, program.name(), program.expected(), got, shown).stripTrailing());
  }
}
