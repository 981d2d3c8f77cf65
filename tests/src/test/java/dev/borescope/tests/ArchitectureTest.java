package dev.borescope.tests;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.borescope.tests.harness.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows of {@code docs/architecture.md}. */
class ArchitectureTest {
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
        .definedBy("dev.borescope.jvmti..", "dev.borescope.internal.jvmti..")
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
