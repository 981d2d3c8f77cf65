package dev.borescope.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.agent.os.Linux;
import dev.borescope.internal.recording.BadInputException;

/**
 * Where the native library hands over, on the main thread, before the application's first class
 * loads. Everything reached from here delays the application's start, so it uses no lambda, method
 * reference, regex, {@code String.format}, logging or JMX.
 */
final class Agent {
  private static final int WRONG_USAGE = 2;

  private Agent() {}

  /** Called from {@code agent.c}. */
  static void start(byte[] optionText) {
    try {
      new AgentOptions(new String(optionText, UTF_8), Linux.pid());
    } catch (BadInputException e) {
      // The application has not begun, and a mistyped option is better found now than in an hour.
      Messages.print(String.valueOf(e.getMessage()));
      Runtime.getRuntime().halt(WRONG_USAGE);
    }
  }
}
