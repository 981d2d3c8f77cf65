package dev.borescope.internal.formats;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Other people's files, which lie beside the project and not in it. */
public final class SharedSamples {
  private SharedSamples() {}

  /** Skips the test if the folder is absent. */
  public static Path folder(String format) {
    Path folder = Path.of("../../shared", format, "samples").toAbsolutePath().normalize();
    assumeTrue(Files.isDirectory(folder), "no samples in " + folder);
    return folder;
  }
}
