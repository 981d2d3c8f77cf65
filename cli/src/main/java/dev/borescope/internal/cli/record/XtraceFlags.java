package dev.borescope.internal.cli.record;

import dev.borescope.internal.formats.text.JavaCommand;
import java.util.ArrayList;
import java.util.List;

/**
 * OpenJ9's {@code -Xtrace} flag, as users paste it after {@code --trace} or leave it in a command.
 */
final class XtraceFlags {
  private static final String FLAG = "-Xtrace";

  private XtraceFlags() {}

  static String withoutPrefix(String text) {
    return isFlag(text) ? text.substring(Math.min(text.length(), FLAG.length() + 1)) : text;
  }

  /**
   * Removes J9's flags from a command, since HotSpot would refuse them, and returns their options.
   * What follows the main class or jar of a {@code java} is the application's, and stays.
   */
  static List<String> lift(List<String> command) {
    List<String> lifted = new ArrayList<>();
    boolean inJava = false;
    for (int index = 0; index < command.size(); index++) {
      String word = command.get(index);
      String flag = word.startsWith("-J") ? word.substring(2) : word;
      if (index > 0 && isFlag(flag)) {
        lifted.add(withoutPrefix(flag));
        command.remove(index--);
      } else if (!inJava) {
        inJava = word.equals("java") || word.endsWith("/java");
      } else if (JavaCommand.OPTIONS_WITH_A_VALUE.contains(word)) {
        index++;
      } else if (!word.startsWith("-") && !word.startsWith("@")) {
        break;
      }
    }
    return lifted;
  }

  private static boolean isFlag(String word) {
    return word.equals(FLAG) || word.startsWith(FLAG + ":");
  }
}
