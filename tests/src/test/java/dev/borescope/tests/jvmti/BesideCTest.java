package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.NativeLibraries;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** One program under an agent in C, and under the same agent in Java. */
@SharesMachine
class BesideCTest {
  @TempDir Path directory;

  @OnEachJdk
  void bothSeeTheSameEventsInTheSameOrder(Jdk jdk) throws IOException {
    Path library =
        NativeLibraries.compile(jdk, directory, "event_log", "-DRELEASE=" + jdk.feature());
    Path jar = AgentJars.withEveryCapability(jdk, directory, EventLog.class);

    List<String> inC = eventsUnder(jdk, "-agentpath:" + library);
    assertThat(inC.stream().map(line -> line.split(" ", 3)[1]).distinct()).hasSizeGreaterThan(29);
    assertThat(inC)
        .contains("scene-caught: Exception recurse 0 6", "scene-uncaught: Exception recurse 0 -1");
    assertThat(eventsUnder(jdk, Project.agent("agent=" + jar))).containsExactlyElementsOf(inC);
  }

  /** A thread's keep their order. The JVM's own come from several threads, and so are sorted. */
  private List<String> eventsUnder(Jdk jdk, String agent) {
    List<String> options =
        List.of(
            agent,
            "-Xmx400m",
            "-Xmn300m",
            "-XX:+UseSerialGC",
            "-XX:-UseTLAB",
            "-XX:MetaspaceSize=200m",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=compileonly,*Scenario::hot",
            "-Xbatch");
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, Scenario.class));
    assertThat(result.err()).isEmpty();
    return result
        .out()
        .lines()
        .filter(line -> line.matches("(jvm|scene-\\w+): .*"))
        .sorted(Comparator.comparing(it -> it.startsWith("jvm") ? it : it.split(":", 2)[0]))
        .toList();
  }
}
