package dev.borescope.tests;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The modules and packages of {@code docs/architecture.md}. */
class ArchitectureTest {
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("boot", List.of()),
          Map.entry("jvmti", List.of("boot")),
          Map.entry("trace", List.of("boot")),
          Map.entry("javaagent", List.of()),
          Map.entry("model", List.of()),
          Map.entry("options", List.of("model")),
          Map.entry("recording", List.of("model", "options")),
          Map.entry("codecs", List.of("model", "options", "recording")),
          Map.entry("agent", List.of("boot", "jvmti", "model", "options", "recording", "codecs")),
          Map.entry("formats", List.of("model", "options", "recording", "codecs")),
          Map.entry("heap", List.of("model", "recording", "codecs")),
          Map.entry("report", List.of("model", "options", "recording", "heap")),
          Map.entry(
              "cli",
              List.of(
                  "model",
                  "options",
                  "recording",
                  "codecs",
                  "formats",
                  "heap",
                  "report",
                  "javaagent")));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(MAY_USE.keySet().stream().map(ArchitectureTest::classesOf).toList());

  /** A class that the library names and lacks would fail in a user's JVM. */
  @Test
  void theAgentsLibraryHasAllThatItNeedsAndNoOtherLibrary() throws IOException {
    Path library = Project.LIBRARY;
    Set<String> embedded = names("\\.asciz \"(.*?)\"", library.resolveSibling("classes.s"));

    assertThat(names("(dev/borescope/internal/[-\\w/]+)", library))
        .contains("dev/borescope/internal/codecs/hprof/TextWriter")
        .allMatch(
            name -> embedded.stream().anyMatch(it -> name.startsWith(it) || it.startsWith(name)));
    assertThat(embedded)
        .allMatch(name -> name.matches("(dev/borescope|org/objectweb/asm|jdk/internal)/.*"));
    assertThat(names("(com/google/protobuf|org/apache/commons|jdk/jfr/consumer)", library))
        .isEmpty();
  }

  @Test
  void modulesUseOnlyWhatTheyMay() {
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : MAY_USE.keySet()) {
      layers =
          layers
              .layer(module)
              .definedBy(
                  DescribedPredicate.describe(
                      "in " + module,
                      it ->
                          it.getSource()
                              .filter(
                                  at ->
                                      at.getUri()
                                          .toString()
                                          .contains("/" + module + "/target/classes/"))
                              .isPresent()));
    }
    for (var entry : MAY_USE.entrySet()) {
      var layer = layers.whereLayer(entry.getKey());
      layers =
          entry.getValue().isEmpty()
              ? layer.mayNotAccessAnyLayer()
              : layer.mayOnlyAccessLayers(entry.getValue().toArray(String[]::new));
    }
    layers.check(CLASSES);
  }

  @Test
  void noPackagesFormACycle() {
    slices()
        .matching("dev.borescope.(**)")
        .should()
        .beFreeOfCycles()
        // An API's factory method must name what implements it.
        .ignoreDependency("dev.borescope.jvmti.Jvmti", "dev.borescope.internal.jvmti.Standalone")
        .check(CLASSES);
  }

  private static Path classesOf(String module) {
    return Project.ROOT.resolve(module + "/target/classes");
  }

  private static Set<String> names(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file, ISO_8859_1))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
