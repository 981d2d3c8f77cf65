package dev.borescope.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.borescope.tests.harness.Fork;

/** For tests that only root can run. */
public final class Privileges {
  private Privileges() {}

  /** Skips the test unless this command works, as it does for root. CI must not skip. */
  public static void need(String... command) {
    if (Fork.run(new ProcessBuilder(command)).exitCode() != 0) {
      String reason = "this test needs root, to run " + String.join(" ", command);
      assertThat(System.getenv("CI")).as(reason).isNotEqualTo("true");
      System.err.println("SKIPPED: " + reason);
      abort(reason);
    }
  }
}
