package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds classes' source files below some directories. A name from a recording is only looked up
 * among the files that are there, so it can lead to no other.
 */
final class SourceFiles {
  private static final long MOST_BYTES = 8 << 20;

  /** By a file's name, the nearest to the top first. */
  private final Map<String, List<Path>> byName = new HashMap<>();

  /** Walks the directories once, past hidden and unreadable ones, and keeps the wanted names. */
  SourceFiles(List<Path> directories, Set<String> names) {
    for (Path directory : directories) {
      try {
        walk(directory.toRealPath(), names);
      } catch (IOException e) {
        throw new BadInputException("cannot read the source in " + directory + "; check its name");
      }
    }
    byName
        .values()
        .forEach(
            paths ->
                paths.sort(
                    Comparator.comparingInt(Path::getNameCount).thenComparing(Path::toString)));
  }

  private void walk(Path top, Set<String> names) throws IOException {
    Files.walkFileTree(
        top,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(top) && String.valueOf(folder.getFileName()).startsWith(".")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = String.valueOf(file.getFileName());
            if (names.contains(name)
                && attributes.isRegularFile()
                && attributes.size() <= MOST_BYTES) {
              byName.computeIfAbsent(name, absent -> new ArrayList<>()).add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
  }

  /**
   * The lines of the file that lies in the package's folder or, as Kotlin's need not, declares the
   * package. Empty if there is none.
   */
  List<String> linesOf(String packageName, String name) {
    for (Path file : byName.getOrDefault(name, List.of())) {
      List<String> lines = read(file);
      String declared =
          lines.stream()
              .map(line -> line.replace('\ufeff', ' ').strip())
              .filter(line -> line.startsWith("package "))
              .map(line -> line.split("[\\s;]+", 3)[1])
              .findFirst()
              .orElse("");
      boolean isInFolder =
          !packageName.isEmpty()
              && file.toString().endsWith("/" + packageName.replace('.', '/') + "/" + name);
      if (isInFolder || declared.equals(packageName)) {
        return lines;
      }
    }
    return List.of();
  }

  private static List<String> read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException unreadable) {
      return List.of();
    }
  }
}
