package dev.borescope.internal.cli;

import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The recordings that a command reads, and which kind of profile it takes from them. */
final class Inputs {
  enum Kind {
    CPU
  }

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A recording, plain or gzipped. Several are merged.")
  List<Path> files = new ArrayList<>();

  @Option(names = "--kind", paramLabel = "KIND", description = "The profile to read: cpu.")
  Kind kind = Kind.CPU;

  /** Merges the files. One that is named twice, as overlapping patterns do, counts once. */
  Profile read() {
    Profile profile = new Profile();
    Set<Object> seen = new HashSet<>();
    for (Path file : files) {
      if (seen.add(identity(file))) {
        BoreReader.readInto(profile, file);
      }
    }
    return profile;
  }

  /** Refuses an output that cannot be written, or that would replace a recording. */
  void checkOutput(Path output) {
    OutputFile.check(output);
    if (Files.exists(output)) {
      if (files.stream().map(Inputs::identity).anyMatch(identity(output)::equals)) {
        throw OutputFile.refused(output, "it is an input");
      }
      if (output.toFile().length() > 0 && BoreReader.isRecording(output)) {
        throw OutputFile.refused(output, "it is a recording");
      }
    }
  }

  /** Equal for all the names of one file. */
  static Object identity(Path file) {
    try {
      return Objects.requireNonNullElse(
          Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    } catch (IOException e) {
      // Reading it will say what is wrong.
      return file;
    }
  }
}
