package dev.borescope.tests.jvmti;

import static dev.borescope.tests.NativeLibraries.compile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the checks of each function's and event's effect, many to a JVM, and reports each by name.
 */
@SharesMachine
class EffectsTest {
  private static final List<Class<?>> GROUPS =
      List.of(
          ThreadChecks.class,
          VirtualThreadChecks.class,
          FrameChecks.class,
          ExecutionChecks.class,
          ClassChecks.class,
          HeapChecks.class,
          ObjectChecks.class,
          QueueChecks.class,
          VmChecks.class);

  @TempDir static Path root;

  private interface Run {
    Stream<DynamicTest> on(Jdk jdk, Path directory) throws IOException;
  }

  private static Stream<DynamicContainer> onEachJdk(Run run) {
    return Jdk.all().stream()
        .map(
            jdk -> {
              try {
                return dynamicContainer(
                    jdk.toString(), run.on(jdk, Files.createTempDirectory(root, "jvm")));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static Stream<DynamicTest> verdicts(List<Class<?>> groups, Fork.Result result) {
    DynamicTest clean =
        dynamicTest(
            "the JVM ends cleanly, with no warning",
            () -> {
              assertThat(result.out()).startsWith("VmInit on main\n").endsWith("VmDeath in LIVE\n");
              // HotSpot itself keeps a reference for each result that a method exit event has, and
              // the early updates of JDK 17 warn of them. ExamplesTest allows no such warning.
              assertThat((result.out() + result.err()).replace("WARNING: JNI local refs", ""))
                  .doesNotContain("WARNING", "Warning", "FATAL", "Exception in thread");
              assertThat(result.err().lines().filter(line -> line.startsWith("borescope:")))
                  .allMatch(line -> line.contains("on purpose"));
              assertThat(result.exitCode()).isZero();
            });
    Stream<DynamicTest> checks =
        groups.stream()
            .flatMap(group -> Checks.in(group).stream())
            .map(
                name ->
                    dynamicTest(
                        name,
                        () ->
                            assertThat(result.out())
                                .as(result.err())
                                .contains("passed " + name + " ")));
    return Stream.concat(checks, Stream.of(clean));
  }

  @TestFactory
  Stream<DynamicContainer> everyFunctionAndEventHasItsEffect() {
    return onEachJdk(
        (jdk, directory) -> {
          compile(jdk, directory, "jni_subject");
          Fork.Result result = AgentJars.runChecks(jdk, directory, GROUPS, "-Xcheck:jni");
          return Stream.concat(
              verdicts(GROUPS, result),
              Stream.of(
                  dynamicTest(
                      "a listener's failure is told once",
                      () ->
                          assertThat(result.err())
                              .containsOnlyOnce(
                                  "borescope: checks: a listener for Breakpoint threw java.lang.ArithmeticException: on purpose (ExecutionChecks.java:"))));
        });
  }

  /** A function that is bound but never reached fails this, and so does one that is not bound. */
  @OnEachJdk
  void theChecksCallEveryFunctionAndEnableEveryEvent(Jdk jdk, @TempDir Path directory)
      throws IOException {
    compile(jdk, directory, "jni_subject");
    AgentJars.runChecks(jdk, directory, GROUPS, "-agentpath:" + compile(jdk, directory, "witness"));
    List<String> notes = Files.readAllLines(directory.resolve("witness.txt"));
    Header header = new Header(jdk);
    assertThat(header.functions())
        .allMatch(name -> notes.contains("function " + header.numberOf("\\*" + name + "\\)")));
    assertThat(header.events())
        .allMatch(name -> notes.contains("event " + header.numberOf(" " + name + ";")));
  }

  @TestFactory
  Stream<DynamicContainer> nothingLeaks() {
    List<Class<?>> groups = List.of(LeakChecks.class);
    return onEachJdk(
        (jdk, directory) ->
            verdicts(
                groups,
                AgentJars.runChecks(
                    jdk,
                    directory,
                    groups,
                    "-Xms256m",
                    "-XX:+AlwaysPreTouch",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:NativeMemoryTracking=summary")));
  }

  @TestFactory
  Stream<DynamicContainer> descriptorsMayRunOutOrChangeHands() {
    List<Class<?>> groups = List.of(DescriptorChecks.class);
    return onEachJdk(
        (jdk, directory) -> verdicts(groups, AgentJars.runChecks(jdk, directory, groups)));
  }

  @TestFactory
  Stream<DynamicContainer> unrulyListenersDoNoHarm() {
    List<Class<?>> groups = List.of(StormChecks.class);
    return onEachJdk(
        (jdk, directory) ->
            verdicts(groups, AgentJars.runChecks(jdk, directory, groups, "-Xcheck:jni")));
  }
}
