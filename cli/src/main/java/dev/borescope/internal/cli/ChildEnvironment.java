package dev.borescope.internal.cli;

import java.util.List;
import java.util.Map;

/** The environment of a recorded command: the user's own, with the agent added. */
final class ChildEnvironment {
  private static final String OPTIONS = "JAVA_TOOL_OPTIONS";

  /** The launcher keeps these from our own JVM, under a prefix. */
  private static final List<String> HIDDEN =
      List.of(OPTIONS, "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "LC_ALL");

  private static final String HIDDEN_PREFIX = "BORESCOPE_HIDDEN_";

  /**
   * Without DebugNonSafepoints, inlined code is charged to its neighbours. Diagnostic options are
   * locked again, so that the user's own options mean what they did.
   */
  private static final String DEBUG_INFORMATION =
      "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:-UnlockDiagnosticVMOptions";

  private ChildEnvironment() {}

  /** Undoes what the launcher did to an environment. */
  static void restore(Map<String, String> environment) {
    for (String name : HIDDEN) {
      String value = environment.remove(HIDDEN_PREFIX + name);
      if (value == null) {
        environment.remove(name);
      } else {
        environment.put(name, value);
      }
    }
  }

  /** Puts the agent first, so that the user's options win. */
  static void addAgent(Map<String, String> environment, String agentOption) {
    environment.merge(
        OPTIONS, DEBUG_INFORMATION + " " + quoted(agentOption), (user, ours) -> ours + " " + user);
  }

  /** HotSpot knows both kinds of quote and joins adjacent parts, but has no backslash escape. */
  private static String quoted(String option) {
    boolean plain = option.chars().noneMatch(c -> c <= ' ' || c == '"' || c == '\'');
    return plain ? option : '"' + option.replace("\"", "\"'\"'\"") + '"';
  }
}
