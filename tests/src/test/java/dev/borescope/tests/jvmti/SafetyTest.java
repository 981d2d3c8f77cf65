package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Nothing that the API hands out or accepts crashes the JVM. {@link Reckless} has the checks. */
@SharesMachine
class SafetyTest {
  @TempDir Path directory;

  @OnEachJdk
  void objectsFromTheHeapAreWholeAndOfTheRightType(Jdk jdk) throws IOException {
    // ZGC walks the heap in a way of its own.
    run(jdk, "G1", "instances", "taggedInWalks");
    run(jdk, "Z", "taggedInWalks");
  }

  @OnEachJdk
  void unfinishedObjectsAreWithheld(Jdk jdk) throws IOException {
    run(jdk, "G1", "inConstructors", "taggedAtAllocation");
  }

  @OnEachJdk
  void theBootLoaderGetsOnlyVerifiedBytecode(Jdk jdk) throws IOException {
    run(jdk, "G1", "badBytecode", "goodBytecode", "correctedJar");
  }

  private void run(Jdk jdk, String collector, String... checks) throws IOException {
    Path jar =
        AgentJars.write(
            directory.resolve("reckless.jar"),
            "Borescope-Agent",
            Reckless.class.getName(),
            "Borescope-Capabilities",
            "TAG_OBJECTS, ACCESS_LOCAL_VARIABLES, GENERATE_METHOD_ENTRY_EVENTS,"
                + " GENERATE_METHOD_EXIT_EVENTS, GENERATE_FIELD_MODIFICATION_EVENTS,"
                + " GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS, REDEFINE_CLASSES, RETRANSFORM_CLASSES");
    List<String> options =
        List.of(
            "-Xmx256m",
            "-XX:+Use" + collector + "GC",
            "-XX:TieredStopAtLevel=1",
            Project.agent("agent=" + jar + "=" + String.join(":", checks)));
    Fork.Result result =
        Fork.run(Fork.java(jdk, directory, options, CheckRunner.Application.class));

    assertThat(result.out().lines())
        .as(collector + result.err())
        .containsAll(List.of(checks).stream().map(name -> "passed " + name).toList())
        .endsWith("ended");
    assertThat(result.err()).doesNotContain("borescope:");
    assertThat(result.exitCode()).isZero();
  }
}
