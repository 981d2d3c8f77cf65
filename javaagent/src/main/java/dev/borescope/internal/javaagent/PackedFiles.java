package dev.borescope.internal.javaagent;

import java.net.URL;
import org.jspecify.annotations.Nullable;

/** The files that {@code borescope.jar} carries for use outside it. */
public final class PackedFiles {
  public static final String LIBRARY = "libborescope.so";
  public static final String TRACE_JAR = "borescope-trace.jar";

  private PackedFiles() {}

  /** Returns why nothing can be recorded on this machine, or null if the jar has its library. */
  public static @Nullable String unsupportedPlatform() {
    String system = System.getProperty("os.name");
    if (!"Linux".equals(system)) {
      return "recording needs Linux, and this is " + system;
    }
    return locate(LIBRARY) == null
        ? "this build cannot record on " + System.getProperty("os.arch")
        : null;
  }

  /** Only where the platform is supported. */
  public static URL locate(String name) {
    return PackedFiles.class.getResource("linux-" + System.getProperty("os.arch") + "/" + name);
  }
}
