package dev.borescope.tests.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.workloads.Books;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.core.tools.ExecFileLoader;
import org.mockito.Mockito;

/** Agents that rewrite the very methods that have our probes. */
class InstrumentingAgentsTest extends NeighbourTestBase {
  @InEveryOrder
  void jacocoFindsTheSameCoverageOfTheSameClasses(Jdk jdk, Order order) throws Exception {
    String agent = javaAgent("org.jacoco.agent.rt.RT") + "=sessionid=test,destfile=";
    runAlone(jdk, agent + "alone.exec");
    run(jdk, order, agent + "beside.exec");
    assertThat(coverage("beside.exec"))
        .anyMatch(line -> line.contains("/Books ") && line.contains("true"))
        .isEqualTo(coverage("alone.exec"));
  }

  @InEveryOrder
  void mockitoStubsAndVerifiesAClassWithProbes(Jdk jdk, Order order) throws Exception {
    String classPath =
        Stream.of(
                Mocking.class,
                Books.class,
                Mockito.class,
                Class.forName("net.bytebuddy.ByteBuddy"),
                Class.forName("net.bytebuddy.agent.ByteBuddyAgent"),
                Class.forName("org.objenesis.Objenesis"))
            .map(type -> Project.locationOf(type).toString())
            .collect(Collectors.joining(":"));
    Fork.Result result =
        run(jdk, order, Mocking.class, "-cp", classPath, javaAgent(Mockito.class.getName()));
    assertThat(result.out().lines().filter("mocked 42"::equals)).hasSize(ROUNDS);
  }

  /** It exports only to its log, and asks nobody where it is running. */
  @InEveryOrder
  void openTelemetryHasASpanForEachCall(Jdk jdk, Order order) throws Exception {
    Fork.Result result =
        run(
            jdk,
            order,
            javaAgent("io.opentelemetry.javaagent.OpenTelemetryAgent"),
            "-XX:TieredStopAtLevel=1",
            "-Dotel.traces.exporter=logging",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none",
            "-Dotel.resource.providers.aws.enabled=false",
            "-Dotel.resource.providers.azure.enabled=false",
            "-Dotel.resource.providers.gcp.enabled=false",
            "-Dotel.java.enabled.resource.providers="
                + "io.opentelemetry.instrumentation.resources.ProcessRuntimeResourceProvider",
            "-Dotel.instrumentation.methods.include=" + Books.class.getName() + "[audit]");
    assertThat(result.err().lines().filter(line -> line.contains("'Books.audit'")))
        .as(result.err())
        .hasSize(ROUNDS);
  }

  private static String javaAgent(String className) throws ClassNotFoundException {
    ClassLoader loader = InstrumentingAgentsTest.class.getClassLoader();
    return "-javaagent:" + Project.locationOf(Class.forName(className, false, loader));
  }

  /** A class's id is a checksum of the bytes that JaCoCo was given. */
  private List<String> coverage(String file) throws IOException {
    ExecFileLoader loader = new ExecFileLoader();
    loader.load(directory.resolve(file).toFile());
    return loader.getExecutionDataStore().getContents().stream()
        .filter(data -> data.getName().startsWith("dev/borescope/"))
        .map(data -> data.getName() + " " + data.getId() + Arrays.toString(data.getProbes()))
        .sorted()
        .toList();
  }
}
