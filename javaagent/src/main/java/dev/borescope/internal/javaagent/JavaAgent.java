package dev.borescope.internal.javaagent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of {@code -javaagent}: loads the native library, which starts the agent as {@code
 * -agentpath} would. It must not throw, since the JVM would abort, and it is on the start path.
 */
public final class JavaAgent {
  private JavaAgent() {}

  public static void premain(@Nullable String options) {
    String obstacle;
    try {
      obstacle = obstacle();
      if (obstacle == null) {
        loadLibrary();
        start((options == null ? "" : options).concat("\0").getBytes(UTF_8));
        return;
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      obstacle = "cannot load its library through java.io.tmpdir (" + e + "), so use -agentpath";
    }
    System.err.println("borescope: " + obstacle + "; the application runs on unrecorded");
  }

  private static @Nullable String obstacle() {
    String version = System.getProperty("java.specification.version");
    return version.startsWith("1.") || Integer.parseInt(version) < 17
        ? "this JVM is older than 17"
        : PackedFiles.unsupportedPlatform();
  }

  /** The copy is deleted once it is mapped. */
  private static void loadLibrary() throws IOException {
    // Files.createTempDirectory would fix the application's security providers, for a secure name.
    // Making a directory fails if the name is taken, so it need not be secret.
    File temporary = new File(System.getProperty("java.io.tmpdir")).getAbsoluteFile();
    Path directory = new File(temporary, "borescope-" + System.nanoTime()).toPath();
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path library = directory.resolve(PackedFiles.LIBRARY);
    try (InputStream packed = PackedFiles.locate(PackedFiles.LIBRARY).openStream()) {
      Files.copy(packed, library);
      System.load(library.toString());
    } finally {
      Files.deleteIfExists(library);
      Files.delete(directory);
    }
  }

  private static native void start(byte[] terminatedOptions);
}
