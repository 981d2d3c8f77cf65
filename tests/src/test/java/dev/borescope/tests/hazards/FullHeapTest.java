package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.recording.Profiles;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.workloads.Starved;
import java.nio.file.Path;
import java.util.List;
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
        "time=*,!java.*,!jdk.*,!sun.*,!com.*,!javax.*"
      })
  void itSetsOffFewCollectionsAndCountsAgainOnceThereIsRoom(String options) {
    List<String> flags =
        List.of(
            "-Xmx24m",
            "-XX:+UseSerialGC",
            "-Xlog:disable",
            Project.agent("output=full.bore," + options));
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, flags, Starved.class));

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out().strip().split(" ", -1))
        .hasSize(2)
        .allSatisfy(count -> assertThat(Integer.parseInt(count)).as(result.out()).isLessThan(60));
    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, directory.resolve("full.bore"));
    assertThat(Evidence.timedCalls(profiles, "descendAgain")).isEqualTo(Starved.DEPTH);
  }
}
