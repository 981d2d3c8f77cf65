package dev.borescope.tests.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.hazards.Tenant;
import dev.borescope.tests.workloads.Books;
import dev.borescope.tests.workloads.Burn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Profilers that have signals, fault handlers and probes of their own. */
class ProfilersTest extends NeighbourTestBase {
  private static final int THROWS_PER_ROUND = 19;

  /** Both put probes in {@code Throwable} and, from 25, in the same method of the application. */
  @InEveryOrder
  void flightRecorderSamplesAndSeesEveryThrow(Jdk jdk, Order order) throws Exception {
    String settings = "settings=profile,jdk.JavaExceptionThrow#enabled=true";
    if (jdk.feature() >= 25) {
      settings += ",jdk.JavaExceptionThrow#throttle=off,jdk.CPUTimeSample#enabled=true";
      settings += ",method-trace=" + Books.class.getName() + "::audit";
    }
    run(jdk, order, "-XX:StartFlightRecording=filename=peer.jfr," + settings);

    assertThat(events("jdk.ExecutionSample")).isNotEmpty();
    assertThat(events("jdk.JavaExceptionThrow"))
        .filteredOn(event -> "negative".equals(event.getString("message")))
        .hasSize(ROUNDS * THROWS_PER_ROUND);
    if (jdk.feature() >= 25) {
      assertThat(events("jdk.CPUTimeSample")).isNotEmpty();
      assertThat(events("jdk.MethodTrace")).hasSize(ROUNDS);
    }
  }

  @InEveryOrder
  void asyncProfilerSeesTheWork(Jdk jdk, Order order) throws Exception {
    run(jdk, order, asyncProfiler("event=ctimer,interval=10ms"));
    long samples =
        Files.readAllLines(directory.resolve("peer")).stream()
            .filter(line -> line.contains("Tenant.spin"))
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
    assertThat(10.0 * samples / ROUNDS / Tenant.SPIN_MILLIS).isBetween(.8, 1.3);
  }

  /** The JVM lets one agent sample allocation. */
  @ParameterizedTest(name = "ours first: {0}")
  @ValueSource(booleans = {true, false})
  void theApplicationRunsOnIfBothWantAllocations(boolean oursFirst) throws IOException {
    String peer = asyncProfiler("event=alloc");
    String ours = Project.agent("alloc,output=ours.bore");
    List<String> options = oursFirst ? List.of(ours, peer) : List.of(peer, ours);
    Jdk jdk = Collections.max(Jdk.all(), (a, b) -> a.feature() - b.feature());
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, Burn.class, "100"));

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).contains("finished");
    assertThat(result.err().contains("another agent samples it")).isEqualTo(!oursFirst);
  }

  private String asyncProfiler(String options) throws IOException {
    Path library = directory.resolve("libasyncProfiler.so");
    try (InputStream in = getClass().getResourceAsStream("/linux-x64/libasyncProfiler.so")) {
      Files.copy(in, library);
    }
    return "-agentpath:" + library + "=start," + options + ",collapsed,file=peer";
  }

  private List<RecordedEvent> events(String name) throws IOException {
    return RecordingFile.readAllEvents(directory.resolve("peer.jfr")).stream()
        .filter(event -> event.getEventType().getName().equals(name))
        .toList();
  }
}
