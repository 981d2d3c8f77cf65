package dev.borescope.tests.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Burn;
import dev.borescope.tests.workloads.Checksums;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** {@code cpu=light}, which starts without JVMTI on a JDK that has virtual threads. */
@SharesMachine
class LightTest {
  @TempDir Path directory;

  @OnEachJdk
  void itSamplesWithoutAnEnvironment(Jdk jdk) throws IOException {
    Fork.Result result = burn(jdk, "output=a.bore, CPU = Light", "1500");

    assertThat(result.out() + result.err()).isEqualTo("started\nfinished\n");
    Samples samples = Samples.read(directory.resolve("a.bore"));
    assertThat(samples.source().complete()).isTrue();
    assertThat(samples.source().safepointBiased()).isFalse();
    assertThat(samples.onThread("main").percent(row -> row.has("Burn.cpu"))).isGreaterThan(80);
    boolean usedJvmti =
        Files.readString(directory.resolve("classes.log")).contains("internal.jvmti.Environment");
    assertThat(usedJvmti).isEqualTo(jdk.feature() < 21);
  }

  @OnEachJdk
  void norDoesNamingTheJvmsRoutinesOpenOne(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    List<String> options = List.of(Project.agent("cpu=light,output=a.bore"), "-Xlog:safepoint");
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, Checksums.class));

    // The pause in which a late environment switches the bookkeeping of virtual threads on.
    assertThat(result.out()).doesNotContain("SetNotifyJvmtiEventsMode");
    Samples light = Samples.read(directory.resolve("a.bore")).under("Checksums.main");
    assertThat(light.percent(row -> row.leaf().method().name().startsWith("StubRoutines")))
        .isGreaterThan(50);
    Samples plain = Recorded.run(jdk, directory, Checksums.class).samples().under("Checksums.main");
    assertThat(plain.percent(row -> row.leaf().method().name().equals("updateBytesCRC32")))
        .isGreaterThan(50);
  }

  @OnEachJdk
  void aWrongOptionDoesNotEndAnApplicationThatHasBegun(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    Fork.Result result = burn(jdk, "cpu=light,alloc", "500");

    assertThat(result.err()).contains("records CPU alone", "runs on unrecorded").hasLineCount(1);
    assertThat(result.out()).isEqualTo("started\nfinished\n");
    assertThat(result.exitCode()).isZero();
  }

  private Fork.Result burn(Jdk jdk, String agentOptions, String millis) {
    List<String> options = List.of(Project.agent(agentOptions), "-Xlog:class+load:classes.log");
    return Fork.run(Fork.java(jdk, directory, options, Burn.class, millis));
  }
}
