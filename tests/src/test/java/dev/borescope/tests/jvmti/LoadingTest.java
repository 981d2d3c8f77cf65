package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class LoadingTest {
  private static final String AGENT = "Borescope-Agent";
  private static final String CAPABILITIES = "Borescope-Capabilities";
  private static final String GREETING = Greeting.class.getName();

  @TempDir Path directory;

  private Fork.Result run(Jdk jdk, String options) {
    return Fork.run(Fork.java(jdk, directory, List.of(Project.agent(options)), Shop.class));
  }

  private void assertRefused(Jdk jdk, String options, String line) {
    Fork.Result result = run(jdk, options);
    assertThat(result.err()).startsWith("borescope: " + line).hasLineCount(1);
    assertThat(result.out()).doesNotContain("total");
    assertThat(result.exitCode()).isEqualTo(2);
  }

  private void assertRefused(String line, String... attributes) throws IOException {
    AgentJars.write(directory.resolve("a.jar"), attributes);
    assertRefused(Jdk.current(), "agent=a.jar", "a.jar: " + line);
  }

  @OnEachJdk
  void eachAgentHasItsOwnClassesOptionsAndCapabilities(Jdk jdk) throws IOException {
    AgentJars.write(
        directory.resolve("one, 100%.jar"), AGENT, GREETING, CAPABILITIES, "can_pop_frame");
    AgentJars.write(directory.resolve("two.jar"), AGENT, GREETING);
    Fork.Result result = run(jdk, "agent=one%, 100%%.jar=a=b%,c,agent=two.jar,cpu,output=out.bore");
    assertThat(result.out())
        .startsWith("start 1 'a=b,c' true\nstart 1 '' false\n")
        .contains("goodbye from a=b,c\n");
    assertThat(result.err()).isEmpty();
    assertThat(directory.resolve("out.bore")).isNotEmptyFile();
  }

  @Test
  void aBadJarGetsOneLine() throws IOException {
    assertRefused(Jdk.current(), "agent=a.jar", "a.jar: no such file");
    Files.writeString(directory.resolve("a.jar"), "not a zip file");
    assertRefused(Jdk.current(), "agent=a.jar", "a.jar: cannot read it as a jar");
    assertRefused("its manifest has no Borescope-Agent entry");
    assertRefused("it has no class a.B", AGENT, "a.B");
    assertRefused("java.lang.String does not implement", AGENT, "java.lang.String");
    assertRefused("unknown capability 'can_fly'", AGENT, GREETING, CAPABILITIES, "SUSPEND can_fly");
    assertRefused(
        "cannot set 'java.vm.name=x'", AGENT, GREETING, "Borescope-Properties", "java.vm.name=x");
  }

  @OnEachJdk
  void aCapabilityThatCannotBeHadGetsOneLine(Jdk jdk) throws IOException {
    AgentJars.write(
        directory.resolve("a.jar"), AGENT, GREETING, CAPABILITIES, "GENERATE_BREAKPOINT_EVENTS");
    assertRefused(
        jdk,
        "agent=a.jar,agent=a.jar",
        "a.jar: the capability GENERATE_BREAKPOINT_EVENTS cannot be had: another agent or a debugger holds it");
    if (jdk.feature() < 21) {
      AgentJars.write(
          directory.resolve("a.jar"), AGENT, GREETING, CAPABILITIES, "SUPPORT_VIRTUAL_THREADS");
      assertRefused(
          jdk, "agent=a.jar", "a.jar: the capability SUPPORT_VIRTUAL_THREADS needs JDK 21");
    }
  }

  @OnEachJdk
  void theApplicationRunsOnWithoutAnAgentThatThrows(Jdk jdk) throws IOException {
    AgentJars.write(directory.resolve("a.jar"), AGENT, GREETING);
    Fork.Result result = run(jdk, "agent=a.jar=throw,agent=a.jar=late");
    assertThat(result.out()).contains("total 70").doesNotContain("goodbye");
    assertThat(result.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("runs on without", "no good (Greeting.java:"),
            line ->
                assertThat(line)
                    .contains("POP_FRAME cannot be had: the JVM grants it only at load"));
    assertThat(result.exitCode()).isZero();
  }
}
