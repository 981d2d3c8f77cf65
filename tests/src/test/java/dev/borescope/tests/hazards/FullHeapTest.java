package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.recording.Profiles;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.workloads.Crowded;
import dev.borescope.tests.workloads.Starved;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each allocation that fails costs a full collection, so the agent must soon stop trying. */
@SharesMachine
class FullHeapTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time=Starved.descend*,trace=maximal=mt,methods=Starved.descend*()",
        "time=*,!java.*,!jdk.*,!sun.*,!com.*,!javax.*",
        "cpu,wall,alloc,locks,budget=50,time=Starved.descend*,trace=maximal=all,methods=Starved.*()"
      })
  void itSetsOffFewCollectionsAndCountsAgainOnceThereIsRoom(String options) {
    Fork.Result result = Fork.run(java(Starved.class, "-Xmx24m", options));

    assertThat(result.exitCode()).as(result.err()).isZero();
    String[] collections = result.out().strip().split(" ", -1);
    assertThat(Integer.parseInt(collections[0])).as("in 200 calls").isLessThan(60);
    assertThat(Integer.parseInt(collections[1])).as("in 5 idle seconds").isLessThan(30);
    assertThat(timedCalls("descendAgain")).isEqualTo(Starved.DEPTH);
  }

  @Test
  void aHeapThatStaysNearlyFullIsStillRecorded() throws InterruptedException {
    try (Fork jvm = new Fork(java(Crowded.class, "-Xmx128m", "time=Crowded.once"))) {
      jvm.awaitOutput("crowded");
      for (int look = 0; look < 300 && timedCalls("once") == 0; look++) {
        Thread.sleep(100);
      }
      assertThat(jvm.process().isAlive()).as(jvm.errors()).isTrue();
      assertThat(timedCalls("once")).isOne();
    }
  }

  private ProcessBuilder java(Class<?> workload, String heap, String options) {
    String agent = Project.agent("output=full.bore," + options);
    List<String> flags = List.of(heap, "-XX:+UseSerialGC", "-Xlog:disable", agent);
    return Fork.java(Jdk.current(), directory, flags, workload);
  }

  private long timedCalls(String method) {
    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, directory.resolve("full.bore"));
    return Evidence.timedCalls(profiles, method);
  }
}
