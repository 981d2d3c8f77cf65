package dev.borescope.tests.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Tools;
import dev.borescope.tests.workloads.Burn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three profilers share one JVM, two of them with handlers for timers and for faults. */
class BesideOtherProfilersTest {
  private static final long MILLIS = 800;

  @TempDir Path directory;

  @ParameterizedTest(name = "ours first: {0}")
  @ValueSource(booleans = {true, false})
  void eachSeesTheWork(boolean oursFirst) throws IOException {
    assumeTrue(System.getProperty("os.arch").equals("amd64"));
    Path library = Tools.asyncProfiler(directory);
    List<String> options = new ArrayList<>();
    options.add(Recorded.AGENT);
    options.add("-XX:StartFlightRecording=settings=profile,filename=peer.jfr");
    options.add("-agentpath:" + library + "=start,event=ctimer,interval=10ms,collapsed,file=peer");
    Jdk jdk = Jdk.current();
    if (!oursFirst) {
      Collections.reverse(options);
      jdk = Collections.max(Jdk.all(), Comparator.comparingInt(Jdk::feature));
    }
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, Burn.class, "" + MILLIS));
    assertThat(result.exitCode()).as(result.out() + result.err()).isZero();

    Samples ours = Samples.read(directory.resolve(Recorded.FILE));
    assertThat(ours.source().safepointBiased()).isFalse();
    assertThat(ours.under("Burn.cpu").millis()).isCloseTo(MILLIS, withinPercentage(20));
    long theirs =
        Files.readAllLines(directory.resolve("peer")).stream()
            .filter(line -> line.contains("Burn.cpu"))
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
    // On a busy machine it loses some stacks to JFR's signals.
    assertThat(10 * theirs).isBetween(MILLIS / 2, MILLIS * 5 / 4);
    assertThat(RecordingFile.readAllEvents(directory.resolve("peer.jfr")))
        .anyMatch(event -> event.getEventType().getName().equals("jdk.ExecutionSample"));
  }
}
