package dev.borescope.tests;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows of {@code docs/architecture.md}. */
class ArchitectureTest {
  /**
   * The library has only some of the formats, so a class that it lacks would fail in a user's JVM.
   */
  @Test
  void theAgentsLibraryHasAllThatItNeedsAndNoOtherFormats() throws IOException {
    Path library = Project.LIBRARY;
    Set<String> embedded = names("\\.asciz \"(.*?)\"", library.resolveSibling("classes.s"));

    assertThat(names("(dev/borescope/internal/formats/[-\\w/]+)", library))
        .contains("dev/borescope/internal/formats/hprof/write/TextWriter")
        .noneMatch(name -> name.matches(".*/(pprof|jfr|perfetto|proto|foreign)/.*"))
        .allMatch(name -> embedded.stream().anyMatch(name::startsWith));
    assertThat(embedded)
        .allMatch(name -> name.matches("(dev/borescope|org/objectweb/asm|jdk/internal)/.*"));
    assertThat(names("(com/google/protobuf|jdk/jfr/consumer)", library)).isEmpty();
  }

  private static Set<String> names(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file, ISO_8859_1))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  @Test
  void modulesUseOnlyWhatTheyMay() {
    var classes =
        new ClassFileImporter()
            .importPaths(
                Stream.of(
                        "boot",
                        "jvmti",
                        "trace",
                        "recording",
                        "agent",
                        "formats",
                        "heap",
                        "report",
                        "javaagent",
                        "cli")
                    .map(module -> Project.ROOT.resolve(module + "/target/classes"))
                    .toList());
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        new String[] {"boot", "recording", "agent", "formats", "report", "javaagent", "cli"}) {
      layers = layers.layer(module).definedBy("dev.borescope.internal." + module + "..");
    }
    layers
        .layer("jvmti")
        .definedBy(
            "dev.borescope.jvmti..",
            "dev.borescope.internal.jvmti..",
            "dev.borescope.internal.memory..")
        .layer("trace")
        .definedBy("dev.borescope.trace..")
        .whereLayer("trace")
        .mayOnlyAccessLayers("boot")
        .layer("heap")
        .definedBy("dev.borescope.heap..", "dev.borescope.internal.heap..")
        .whereLayer("boot")
        .mayNotAccessAnyLayer()
        .whereLayer("javaagent")
        .mayNotAccessAnyLayer()
        .whereLayer("recording")
        .mayNotAccessAnyLayer()
        .whereLayer("jvmti")
        .mayOnlyAccessLayers("boot")
        .whereLayer("agent")
        .mayOnlyAccessLayers("boot", "jvmti", "recording", "formats")
        .whereLayer("formats")
        .mayOnlyAccessLayers("recording")
        .whereLayer("heap")
        .mayOnlyAccessLayers("formats", "recording")
        .whereLayer("report")
        .mayOnlyAccessLayers("recording", "heap")
        .whereLayer("cli")
        .mayOnlyAccessLayers("formats", "heap", "report", "recording", "javaagent")
        .ensureAllClassesAreContainedInArchitectureIgnoring("jdk.internal.vm.annotation")
        .check(classes);
  }
}
