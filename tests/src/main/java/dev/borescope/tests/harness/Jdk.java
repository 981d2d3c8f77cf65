package dev.borescope.tests.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/**
 * A JDK to fork.
 *
 * @param feature its release, such as 17
 */
public record Jdk(Path home, int feature) {
  /** The environment variable that lists further JDKs' homes, separated by colons. */
  public static final String LIST_VARIABLE = "BORESCOPE_TEST_JDKS";

  /** Whether the listed JDKs stand in for the build's, as an emulator or a sanitizer does. */
  public static final boolean STAND_INS = Boolean.getBoolean("borescope.standIns");

  /** The JDK that runs the build. */
  public static Jdk current() {
    return at(System.getProperty("java.home"));
  }

  /** The build's JDK, then each listed one. */
  public static List<Jdk> all() {
    Set<Jdk> jdks = new LinkedHashSet<>(STAND_INS ? List.of() : List.of(current()));
    for (String home : System.getenv().getOrDefault(LIST_VARIABLE, "").split(":", -1)) {
      if (!home.isBlank()) {
        jdks.add(at(home));
      }
    }
    return List.copyOf(jdks);
  }

  public static Jdk at(String home) {
    try (InputStream in = Files.newInputStream(Path.of(home, "release"))) {
      Properties release = new Properties();
      release.load(in);
      String feature = release.getProperty("JAVA_VERSION").replaceFirst("\"(\\d+).*", "$1");
      return new Jdk(Path.of(home).toRealPath(), Integer.parseInt(feature));
    } catch (IOException e) {
      throw new UncheckedIOException(home + " is not a JDK's home", e);
    }
  }

  /** The path of a program in the JDK's {@code bin}. */
  public String tool(String name) {
    return home.resolve("bin").resolve(name).toString();
  }

  @Override
  public String toString() {
    return "JDK " + feature;
  }
}
