package dev.borescope.internal.cli;

import dev.borescope.internal.recording.BadInputException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The native library that ships beside the command's jar. */
final class AgentLibrary {
  static final String NAME = "libborescope.so";

  /** Under this name the same library takes HPROF's options. */
  static final String HPROF_NAME = "libhprof.so";

  private AgentLibrary() {}

  static Path find() {
    String jar = AgentLibrary.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path library = Path.of(URI.create(jar)).resolveSibling("lib").resolve(NAME);
    if (!Files.isRegularFile(library)) {
      throw new BadInputException(library + " is missing; run ./borescope, which builds it");
    }
    return library;
  }

  /** Returns the JVM option that loads a library, without the agent's own options. */
  static String agentPath(Path library) {
    String path = library.toAbsolutePath().toString();
    if (path.contains("=")) {
      throw new BadInputException(
          "a JVM cannot load " + path + ", since the path has '=' in it; use another directory");
    }
    return "-agentpath:" + path;
  }
}
