package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.NativeLibraries;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** The recorders that look at other threads cope with unusual ones. */
class OddThreadsTest {
  @TempDir Path directory;

  @OnEachJdk
  void anOverriddenGetStateIsNeitherCalledNorBelieved(Jdk jdk) {
    long truth = run(jdk);
    Samples wall = read(Kind.WALL).where(row -> row.label().equals("blocked on a monitor"));
    assertThat(wall.onThread("touchy").value()).isCloseTo(truth, withinPercentage(15));
    assertThat(read(Kind.LOCKS).onThread("touchy").value()).isCloseTo(truth, withinPercentage(15));
  }

  @OnEachJdk
  void aThreadThatBlocksBeforeItHasAnIdEndsNoRecording(Jdk jdk) {
    assumeTrue(jdk.feature() == 17);
    long truth = run(jdk, NativeLibraries.compile(jdk, directory, "attaching").toString());
    Samples asleep = read(Kind.WALL).onThread("main").where(row -> row.label().equals("sleeping"));
    assertThat(asleep.value()).isCloseTo(truth, withinPercentage(15));
  }

  private long run(Jdk jdk, String... arguments) {
    List<String> options = List.of("-Xmx128m", Project.agent("wall,locks,blockers,output=x.bore"));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, OddThreads.class, arguments));
    assertThat(result.err()).isEmpty();
    assertThat(result.exitCode()).isZero();
    return Long.parseLong(result.out().strip());
  }

  private Samples read(Kind kind) {
    return Samples.read(directory.resolve("x.bore"), kind);
  }
}
