package dev.borescope.tests.cpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.borescope.examples.KnownSplit;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Burn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the walker cannot be used, JVMTI takes over and the recording says so. */
@SharesMachine
class FallbackTest {
  @TempDir Path directory;

  @OnEachJdk
  void underCheckedJniItWarnsOfNothingAndStillIgnoresIdleThreads(Jdk jdk) {
    Recorded run = Recorded.run(jdk, directory, List.of("-Xcheck:jni"), KnownSplit.class, "2");
    assertThat(run.output()).hasSize(3).allMatch(line -> line.startsWith("truth "));
    Samples all = run.samples();
    assertThat(all.source().safepointBiased()).isTrue();
    assertThat(all.source().warnings()).singleElement().asString().contains("-Xcheck:jni");
    assertThat(all.under("KnownSplit.main").percent(row -> row.has("runAlpha")))
        .isCloseTo((double) run.number(0), within(15.0));
    assertThat(all.under("runAlpha").rows()).allMatch(row -> row.root().line() > 0);
    assertThat(all.onThread("main").millis()).isBetween(2_000.0, 2_500.0);
    assertThat(all.under(".accept").millis()).isLessThan(50);
  }

  @Test
  void aFieldThatTheJvmDoesNotDescribeIsNamed() throws IOException {
    // The library is made to ask for a field that no JVM has.
    String library = Files.readString(Project.LIBRARY, ISO_8859_1);
    Path altered = directory.resolve("libborescope.so");
    Files.writeString(altered, library.replace("_pool_holder", "_pool_hidden"), ISO_8859_1);
    List<String> options = List.of("-agentpath:" + altered + "=output=x.bore");
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, options, Burn.class, "500"));

    assertThat(result.exitCode()).isZero();
    Samples all = Samples.read(directory.resolve("x.bore"));
    assertThat(all.source().safepointBiased()).isTrue();
    assertThat(all.source().warnings())
        .singleElement()
        .asString()
        .contains("does not describe ConstantPool::_pool_hidden");
    assertThat(all.under("Burn.cpu").millis()).isGreaterThan(300);
  }
}
