package dev.borescope.tests.jvmti;

import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;

import dev.borescope.jvmti.Capability;
import dev.borescope.tests.harness.Diagnostics;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Packs the classes of this package's main sources as agents. */
final class AgentJars {
  private AgentJars() {}

  /** Writes a jar whose manifest has these names and values, in turn. */
  static Path write(Path jar, String... attributes) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    for (int index = 0; index < attributes.length; index += 2) {
      manifest.getMainAttributes().putValue(attributes[index], attributes[index + 1]);
    }
    Path classes = Project.locationOf(Checks.class);
    Path folder = classes.resolve(Checks.class.getPackageName().replace('.', '/'));
    Path diagnostics = classes.resolve(Diagnostics.class.getName().replace('.', '/') + ".class");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        Stream<Path> files = Files.list(folder)) {
      for (Path file : Stream.concat(files, Stream.of(diagnostics)).toList()) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  static Path withEveryCapability(Jdk jdk, Path directory, Class<?> agent) throws IOException {
    String capabilities =
        Stream.of(Capability.values())
            .filter(each -> each != SUPPORT_VIRTUAL_THREADS || jdk.feature() >= 21)
            .map(Capability::name)
            .collect(Collectors.joining(", "));
    return write(
        directory.resolve("checks.jar"),
        "Borescope-Agent",
        agent.getName(),
        "Borescope-Capabilities",
        capabilities,
        "Borescope-Properties",
        agent == CheckRunner.class ? "colour=manifest" : "");
  }

  /** Runs groups of checks, in a JVM that started with every capability. */
  static Fork.Result runChecks(Jdk jdk, Path directory, List<Class<?>> groups, String... jvmOptions)
      throws IOException {
    Path jar = withEveryCapability(jdk, directory, CheckRunner.class);
    List<String> options = new ArrayList<>(List.of(jvmOptions));
    options.addAll(List.of("-Xmx256m", "-Dcolour=flag", "--enable-native-access=ALL-UNNAMED"));
    options.add(
        Project.agent(
            "agent="
                + jar
                + "="
                + groups.stream().map(Class::getSimpleName).collect(Collectors.joining(":"))));
    return Fork.run(Fork.java(jdk, directory, options, CheckRunner.Application.class));
  }
}
