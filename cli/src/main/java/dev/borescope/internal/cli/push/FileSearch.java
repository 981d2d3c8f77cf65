package dev.borescope.internal.cli.push;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Finds the files that the user means, afresh each time that it is asked. */
final class FileSearch {
  /** A JVM adds to its file several times a second. */
  private static final long ABANDONED_MILLIS = 60_000;

  private static final String RECORDINGS = "*.{bore,bore.gz}";

  private final Set<Path> named = new LinkedHashSet<>();

  /** By directory, the tests for its files. */
  private final Map<Path, Map<Object, Predicate<Path>>> searches = new LinkedHashMap<>();

  /** So that a file which is not the user's concern is opened only once. */
  private final Map<Path, Family> families = new HashMap<>();

  /** What one service's rotated files share, from one start of its JVM to the next. */
  private record Family(String nameWithoutDigits, String program, Map<String, String> labels) {}

  /**
   * @param follows whether a recording stands for the later ones of its service too
   */
  FileSearch(List<Path> given, boolean follows) {
    for (Path path : given) {
      String name = String.valueOf(path.getFileName());
      Path directory = Objects.requireNonNullElse(path.getParent(), Path.of(""));
      if (Files.isDirectory(path)) {
        addGlob(path, RECORDINGS);
      } else if (Files.isRegularFile(path)) {
        named.add(path);
        Family family = follows ? familyOf(path) : null;
        if (family != null) {
          add(
              directory,
              family,
              it ->
                  withoutDigits(it).equals(family.nameWithoutDigits())
                      && family.equals(familyOf(it)));
        }
      } else if (Files.exists(path)) {
        throw new BadInputException(path + " is not a regular file; save it first");
      } else if (name.matches(".*[*?\\[].*") && Files.isDirectory(directory)) {
        addGlob(directory, name);
      } else {
        throw new BadInputException(
            "cannot read " + path + ": no such file or directory; check the path");
      }
    }
  }

  /** The oldest first. A directory that is gone for a while has none. */
  List<Path> find() {
    Set<Path> found = new LinkedHashSet<>(named);
    Set<Path> listed = new HashSet<>();
    searches.forEach(
        (directory, tests) -> {
          try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
              listed.add(file);
              if (tests.values().stream().anyMatch(test -> test.test(file))) {
                found.add(file);
              }
            }
          } catch (NoSuchFileException e) {
            // The agent goes on once it is back.
          } catch (IOException | DirectoryIteratorException e) {
            throw new BadInputException(
                "cannot list " + directory + " (" + e + "); check its permissions");
          }
        });
    families.keySet().retainAll(listed);
    Map<Path, Long> times = new HashMap<>();
    found.forEach(file -> times.put(file, file.toFile().lastModified()));
    return found.stream()
        .filter(Files::isRegularFile)
        .sorted(
            Comparator.<Path>comparingLong(file -> times.getOrDefault(file, 0L))
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /**
   * Whether something may yet add to a file, if it has no end. A JVM that stands still writes
   * nothing.
   */
  static boolean mayGrow(Path file) {
    return System.currentTimeMillis() - file.toFile().lastModified() < ABANDONED_MILLIS
        || Inputs.isBeingRecorded(file);
  }

  private void addGlob(Path directory, String glob) {
    try {
      PathMatcher matcher = directory.getFileSystem().getPathMatcher("glob:" + glob);
      add(directory, glob, file -> matcher.matches(file.getFileName()));
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          "'" + glob + "' is neither a file nor a pattern; give one such as 'app-*.bore'");
    }
  }

  private void add(Path directory, Object key, Predicate<Path> test) {
    searches.computeIfAbsent(directory, absent -> new HashMap<>()).put(key, test);
  }

  /** Null for what is no recording, or has yet to say what it is of. */
  private @Nullable Family familyOf(Path file) {
    return families.computeIfAbsent(
        file,
        it -> {
          try {
            Map<String, String> properties =
                Files.isRegularFile(it) ? BoreReader.properties(it) : Map.of();
            return properties.isEmpty()
                ? null
                : new Family(
                    withoutDigits(it),
                    properties.getOrDefault(Bore.PROGRAM, ""),
                    Labels.among(properties));
          } catch (BadInputException e) {
            return null;
          }
        });
  }

  private static String withoutDigits(Path file) {
    return String.valueOf(file.getFileName()).replaceAll("\\d[\\d-]*", "0");
  }
}
