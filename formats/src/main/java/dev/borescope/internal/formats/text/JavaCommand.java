package dev.borescope.internal.formats.text;

import java.util.List;
import java.util.regex.Pattern;

/** Finds the program in a JVM's command line. The rest may hold secrets, and is never kept. */
public final class JavaCommand {
  private static final Pattern PROGRAM = Pattern.compile("(?i).*\\.[jw]ar|[\\w$./]++");
  private static final List<String> WITH_VALUES =
      List.of(
          "-cp",
          "-classpath",
          "--class-path",
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--limit-modules",
          "--add-opens",
          "--add-exports",
          "--add-reads",
          "--patch-module",
          "--enable-native-access");

  private JavaCommand() {}

  /** Takes the words after {@code java}. Gives the main class or the jar's name, or nothing. */
  public static String programIn(String arguments) {
    String previous = "";
    for (String word : arguments.strip().split("\\s+", 0)) {
      if (!word.startsWith("-") && !WITH_VALUES.contains(previous)) {
        // After an option, it may be the rest of a value that has spaces.
        boolean isPlain = word.contains(".") || !previous.startsWith("-D");
        return isPlain && PROGRAM.matcher(word).matches()
            ? word.substring(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
            : "";
      }
      previous = word;
    }
    return "";
  }
}
