package dev.borescope.benchmarks.incidents;

/**
 * How a tool did on one program.
 *
 * @param right whether its first finding was the answer
 * @param anywhere whether any of its findings was
 * @param got the first finding's type or rule
 */
record Verdict(boolean right, boolean anywhere, String got, String text) {
  static Verdict silent(Program program) {
    return new Verdict(program.isHealthy(), false, "nothing", "");
  }

  static Verdict failed(String reason) {
    return new Verdict(false, false, "FAILED", reason);
  }
}
