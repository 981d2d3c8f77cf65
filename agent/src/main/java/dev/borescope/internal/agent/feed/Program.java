package dev.borescope.internal.agent.feed;

import dev.borescope.internal.recording.bore.Bore;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** What the JVM was started to run. Its arguments may hold secrets, and are left out. */
final class Program {
  private static volatile @Nullable String mainClass;

  private Program() {}

  /** The main class or jar. */
  static String name() {
    String command = command();
    return isJar() ? classPath() : command.substring(0, command.indexOf(' '));
  }

  /**
   * The main class, even of a jar or a module; empty if unknown. The first call may read the jar,
   * so it is not for the feed's thread.
   */
  static String mainClass() {
    String known = mainClass;
    if (known == null) {
      known = findMainClass();
      mainClass = known;
    }
    return known;
  }

  /** What the JVM is for, where its main class does not say; otherwise empty. */
  static String role() {
    if (command().isBlank() && "SUN_STANDARD".equals(System.getProperty("sun.java.launcher"))) {
      return Bore.VERSION_CHECK;
    }
    // Gradle's compilers have the main class of its test JVMs.
    return name().endsWith(".GradleWorkerMain") && !command().contains("Gradle Test Executor")
        ? Bore.GRADLE_WORKER
        : "";
  }

  private static String findMainClass() {
    String module = System.getProperty("jdk.module.main");
    if (module == null) {
      return isJar() ? mainClassOf(new File(classPath())) : name();
    }
    if (name().startsWith(module + '/')) {
      return name().substring(module.length() + 1);
    }
    Optional<Module> found = ModuleLayer.boot().findModule(module);
    return found.isPresent() ? found.get().getDescriptor().mainClass().orElse("") : "";
  }

  private static String mainClassOf(File jar) {
    if (!jar.isFile()) {
      return "";
    }
    try (JarFile file = new JarFile(jar, false)) {
      Manifest manifest = file.getManifest();
      Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
      // Spring Boot's main class is its launcher.
      String name = attributes.getValue("Start-Class");
      name = name == null ? attributes.getValue("Main-Class") : name;
      return name == null ? "" : name.strip();
    } catch (IOException | RuntimeException e) {
      // The launcher will say what is wrong, or the jar has since been replaced.
      return "";
    }
  }

  private static boolean isJar() {
    return command().startsWith(classPath() + ' ');
  }

  private static String command() {
    return System.getProperty("sun.java.command", "") + ' ';
  }

  private static String classPath() {
    return System.getProperty("java.class.path", "");
  }
}
