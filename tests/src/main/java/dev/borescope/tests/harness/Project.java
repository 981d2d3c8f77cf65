package dev.borescope.tests.harness;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the build left things. */
public final class Project {
  /** This class is in {@code tests/target/classes} or in a jar beside that. */
  public static final Path ROOT = locationOf(Project.class).resolve("../../..").normalize();

  public static final Path LIBRARY = ROOT.resolve("native/target/libborescope.so");
  public static final Path LAUNCHER = ROOT.resolve("borescope");

  private Project() {}

  /** The JVM option that loads the agent. */
  public static String agent(String options) {
    return "-agentpath:" + LIBRARY + (options.isEmpty() ? "" : "=" + options);
  }

  /** The jar or folder that a class was loaded from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
