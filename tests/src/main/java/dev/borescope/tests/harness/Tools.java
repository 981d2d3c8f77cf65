package dev.borescope.tests.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Other people's programs. */
public final class Tools {
  private Tools() {}

  public static boolean isOnPath(String program) {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  /** Unpacks async-profiler's library for x86-64, whose jar must be on the class path. */
  public static Path asyncProfiler(Path directory) throws IOException {
    Path library = directory.resolve("libasyncProfiler.so");
    try (InputStream in = Tools.class.getResourceAsStream("/linux-x64/libasyncProfiler.so")) {
      Files.copy(in, library);
    }
    return library;
  }
}
