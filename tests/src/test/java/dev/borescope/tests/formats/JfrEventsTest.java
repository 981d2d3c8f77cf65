package dev.borescope.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Samples.Row;
import dev.borescope.tests.workloads.FlightEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** JFR's events beyond samples, from a program that does known amounts of each thing. */
class JfrEventsTest extends FormatsTestBase {
  private static final String PROGRAM = FlightEvents.class.getName();

  @BeforeAll
  void prepare(@TempDir Path temporary) {
    directory = temporary;
  }

  @OnEachJdk
  void theyFillOurKinds(Jdk jdk) throws IOException {
    String in = jdk.feature() + "/";
    Path folder = Files.createDirectory(directory.resolve(in));
    List<String> flags =
        List.of(
            "-Xmx128m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:TLABSize=256k",
            "-XX:-ResizeTLAB");
    Fork.Result run = Fork.run(Fork.java(jdk, folder, flags, FlightEvents.class));
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.err()).doesNotContain("Exception");

    assertIo(
        in + "events.jfr",
        run.out().lines().filter(it -> it.matches("\\d+")).findFirst().orElseThrow());
    assertExceptions(in + "events.jfr");
    assertSafepoints(in + "events.jfr");
    assertAllocation(in);
    assertDatadog(in + "datadog.jfr");
    if (jdk.feature() >= 25) {
      Samples storm = read(in + "storm.jfr", Kind.EXCEPTIONS);
      assertThat(storm.value()).isCloseTo(FlightEvents.STORM, withinPercentage(5));
      assertThat(storm.source().warnings()).anyMatch(it -> it.contains("at most 300/s"));
      assertThat(read(in + "idle.jfr", Kind.CPU).under("Burn.cpu").count()).isGreaterThan(1);
    }
  }

  private void assertIo(String file, String port) {
    Samples reads = read(file, Kind.IO).where(row -> row.label().endsWith(":" + port));

    assertThat(reads.under("askSlowPeer").count()).isEqualTo(FlightEvents.READS);
    assertThat(reads.value())
        .isGreaterThanOrEqualTo(FlightEvents.READS * FlightEvents.READ_MILLIS * 1_000_000L);
    assertThat(reads.source().warnings()).anyMatch(it -> it.contains("left out I/O shorter than"));
    assertThat(sums(read(file, Kind.TRAFFIC), Row::label, Row::value))
        .containsEntry("written", (long) FlightEvents.FILE_BYTES);
  }

  private void assertExceptions(String file) {
    assertThat(sums(read(file, Kind.EXCEPTIONS), row -> leaf(row) + " " + row.label(), Row::value))
        .containsEntry(
            PROGRAM + ".fail java.lang.ArithmeticException", (long) FlightEvents.EXCEPTIONS)
        .containsEntry(PROGRAM + ".troubles java.lang.AssertionError", (long) FlightEvents.ERRORS);
  }

  private void assertSafepoints(String file) throws IOException {
    List<RecordedEvent> dumps =
        RecordingFile.readAllEvents(directory.resolve(file)).stream()
            .filter(
                it -> it.hasField("safepoint") && "ThreadDump".equals(it.getString("operation")))
            .toList();
    Samples stops = read(file, JvmKinds.SAFEPOINTS).where(row -> row.label().equals("ThreadDump"));
    Samples waits = read(file, JvmKinds.REACHING).where(row -> row.label().equals("ThreadDump"));

    assertThat(dumps).hasSizeGreaterThanOrEqualTo(FlightEvents.THREAD_DUMPS);
    assertThat(List.of(stops.count(), waits.count())).containsOnly((long) dumps.size());
    assertThat(stops.value())
        .isGreaterThan(dumps.stream().mapToLong(it -> it.getDuration().toNanos()).sum());
  }

  /** Either event for TLABs has only half. A weighted sample can miss the end of the work. */
  private void assertAllocation(String in) throws IOException {
    for (String file : List.of("inside.jfr", "outside.jfr")) {
      Samples allocated = read(in + file, Kind.ALLOC);
      long weights =
          RecordingFile.readAllEvents(directory.resolve(in + file)).stream()
              .filter(it -> it.hasField("weight"))
              .mapToLong(it -> it.getLong("weight"))
              .sum();

      assertThat(allocated.value()).isEqualTo(weights);
      assertThat(allocated.onThread("worker").value())
          .isCloseTo(FlightEvents.ALLOCATED_BYTES, withinPercentage(10));
      assertThat(allocated.source().warnings())
          .anyMatch(it -> it.contains("TLAB events are left out"));
    }
    assertThat(read(in + "only-outside.jfr", Kind.ALLOC).source().warnings())
        .anyMatch(it -> it.contains("jdk.ObjectAllocationInNewTLAB was off"));
  }

  private void assertDatadog(String file) {
    Samples cpu = read(file, Kind.CPU);

    assertThat(cpu.under("imitateDatadog").value()).isEqualTo(30_000_000);
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, directory.resolve(file));
    assertThat(profiles.of(Kind.CPU).labels(0).get("endpoint")).isEqualTo("GET /cart");
    assertThat(cpu.source().warnings())
        .anyMatch(it -> it.startsWith("1 datadog.LaterSample event is left out"));
    assertThat(sums(read(file, Kind.WALL), Row::label, Row::value))
        .isEqualTo(Map.of("parked", 100_000_000L));
    assertThat(read(file, Kind.ALLOC).value()).isEqualTo(24_012);
    assertThat(sums(read(file, Kind.EXCEPTIONS), Row::label, Row::value))
        .isEqualTo(Map.of("a.Fault", 101L));
  }
}
