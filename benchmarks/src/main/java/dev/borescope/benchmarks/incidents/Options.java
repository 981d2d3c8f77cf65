package dev.borescope.benchmarks.incidents;

import dev.borescope.tests.harness.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The benchmark's arguments. Wrong usage ends the process. */
final class Options {
  private static final String USAGE =
      """
      Usage: benchmarks/run incidents [OPTION]... [PATTERN]...
        PATTERN               a regular expression, found in a program's name or cause, or "healthy"
        --only borescope|jmc  score one tool
        --keep DIR            keep the recordings, results and logs there
        --rescore DIR         score what was kept there, and run no program
        --newest              use the newest JDK that suits each program, not the oldest
        --launcher FILE       score another build's borescope command""";

  final List<Pattern> patterns = new ArrayList<>();
  @Nullable Path directory;
  boolean rescore;
  boolean newest;

  private @Nullable String only;
  private Path launcher = Project.LAUNCHER;

  private Options() {}

  static Options of(String[] arguments) {
    Options options = new Options();
    Deque<String> rest = new ArrayDeque<>(List.of(arguments));
    try {
      while (!rest.isEmpty()) {
        options.read(rest.remove(), rest);
      }
    } catch (IllegalArgumentException e) {
      refuse(String.valueOf(e.getMessage()));
    }
    return options;
  }

  static void refuse(String reason) {
    System.err.println("benchmarks/run: " + reason + "\n" + USAGE);
    System.exit(2);
  }

  boolean chooses(Program program) {
    return patterns.isEmpty()
        || patterns.stream()
            .anyMatch(
                it -> it.matcher(program.name()).find() || it.matcher(program.expected()).find());
  }

  List<Tool> tools() {
    return Stream.of(new Borescope(launcher), new MissionControl())
        .filter(tool -> only == null || tool.name().equalsIgnoreCase(only))
        .toList();
  }

  private void read(String word, Deque<String> rest) {
    switch (word) {
      case "--only" -> {
        only = value(word, rest);
        require(!tools().isEmpty(), "--only takes borescope or jmc, not " + only);
      }
      case "--keep" -> directory = Path.of(value(word, rest)).toAbsolutePath();
      case "--rescore" -> {
        directory = Path.of(value(word, rest)).toAbsolutePath();
        rescore = true;
        require(Files.isDirectory(directory), directory + " is not a directory");
      }
      case "--newest" -> newest = true;
      case "--launcher" -> launcher = Path.of(value(word, rest)).toAbsolutePath();
      default -> {
        require(!word.startsWith("-"), "there is no option " + word);
        patterns.add(Pattern.compile(word));
      }
    }
  }

  private static String value(String option, Deque<String> rest) {
    require(!rest.isEmpty(), option + " needs a value");
    return rest.remove();
  }

  private static void require(boolean condition, String reason) {
    if (!condition) {
      throw new IllegalArgumentException(reason);
    }
  }
}
