package dev.borescope.tests.hprof;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts JVMs in which {@code -agentlib:hprof} means our agent, or the original. */
public final class Hprof {
  /** The environment variable that names the home of a JDK 8, which has the original and jhat. */
  public static final String ORIGINAL_VARIABLE = "BORESCOPE_TEST_JDK8";

  private static final Path FOLDER = Project.ROOT.resolve("tests/target/hprof");
  private static boolean installed;

  private Hprof() {}

  public static Optional<Jdk> original() {
    return Optional.ofNullable(System.getenv(ORIGINAL_VARIABLE))
        .map(home -> new Jdk(Path.of(home), 8));
  }

  /** On JDK 8 the class is first compiled again, so its source must keep to that language. */
  public static ProcessBuilder java(
      Jdk jdk, Path directory, List<String> jvmOptions, Class<?> main, String... arguments) {
    if (jdk.feature() > 8) {
      ProcessBuilder builder = Fork.java(jdk, directory, jvmOptions, main, arguments);
      builder.environment().put("LD_LIBRARY_PATH", libraryFolder().toString());
      return builder;
    }
    List<String> options = new ArrayList<>(List.of("-cp", compiledFor(jdk, main).toString()));
    options.addAll(jvmOptions);
    return Fork.java(jdk, directory, options, main, arguments);
  }

  private static synchronized Path libraryFolder() {
    try {
      if (!installed) {
        Files.createDirectories(FOLDER);
        Files.copy(
            Project.LIBRARY, FOLDER.resolve("libhprof.so"), StandardCopyOption.REPLACE_EXISTING);
        installed = true;
      }
      return FOLDER;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized Path compiledFor(Jdk jdk, Class<?> main) {
    String name = main.getName().replace('.', '/');
    Path module = Project.locationOf(main).resolve("../..").normalize();
    Path source = module.resolve("src/main/java/" + name + ".java");
    Path classes = libraryFolder();
    if (classes.resolve(name + ".class").toFile().lastModified() < source.toFile().lastModified()) {
      List<String> javac = List.of(jdk.tool("javac"), "-g", "-d", ".", source.toString());
      Fork.Result result = Fork.run(Fork.command(classes, javac));
      if (result.exitCode() != 0) {
        throw new IllegalStateException(result.err());
      }
    }
    return classes;
  }
}
