package dev.borescope.internal.formats.text;

import java.util.Set;
import java.util.regex.Pattern;

/** Finds the program in a JVM's command line. The rest may hold secrets, and is never kept. */
public final class JavaCommand {
  private static final Pattern PROGRAM = Pattern.compile("(?i).*\\.[jw]ar|[\\w$./]++");

  /** Options of {@code java} whose next word is not the main class. */
  public static final Set<String> OPTIONS_WITH_A_VALUE =
      Set.of(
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
          "--enable-native-access",
          "--source");

  private JavaCommand() {}

  /** Takes the words after {@code java}. Gives the main class or the jar's name, or nothing. */
  public static String programIn(String arguments) {
    String previous = "";
    for (String word : arguments.strip().split("\\s+", 0)) {
      if (!word.startsWith("-") && !OPTIONS_WITH_A_VALUE.contains(previous)) {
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
