package dev.borescope.benchmarks.incidents;

/**
 * How a tool did on one program.
 *
 * @param right whether its first finding was the answer
 * @param anywhere whether any of its findings was
 * @param located whether the first had the cause and its method, if not the other names
 * @param got the first finding's type or rule
 */
record Verdict(boolean right, boolean anywhere, boolean located, String got, String text) {
  static Verdict silent(Program program) {
    return new Verdict(program.isHealthy(), false, false, "nothing", "");
  }

  static Verdict failed(String reason) {
    return new Verdict(false, false, false, "FAILED", reason);
  }
}
