package dev.borescope.internal.formats.gclog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.SharedSamples;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of the formats. {@code JvmLogsTest} has real logs. */
class GcLogsTest {
  private static final long MILLIS = 1_000_000;
  private static final long DATE = Instant.parse("2026-03-01T09:00:00Z").toEpochMilli() * MILLIS;

  @TempDir Path directory;
  private final Timeline timeline = new Timeline();
  private final Profiles profiles = new Profiles(timeline);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [90.010s][info][gc]                                | false
          [90,010s]                                          | false
          [90010ms][77][78][info][gc          ]              | false
          [1234567890123456ns][90010000000ns]                | false
          [2026-03-01T10:00:00.010+0100][90.010s][web1][gc]  | true
          [1772355600010ms][90010ms]                         | true
          Mar  1 10:00:09 web1 java[77]: [90.010s][info][gc] | false
          """)
  void anyDecorationsGiveThePausesStart(String decorations, boolean isDated) throws IOException {
    read(
        decorations
            + " GC(7) Pause Young (Normal) (G1 Evacuation Pause) 51M->26M(100M) 10,000ms\r\n");

    assertThat(timeline.pauses())
        .containsExactly(
            new Pause(
                directory.resolve("gc.log").toString(),
                isDated ? DATE : 90_000 * MILLIS,
                10 * MILLIS,
                1,
                10 * MILLIS,
                "Young collection",
                "G1 Evacuation Pause",
                26 << 20,
                100 << 20));
  }

  @Test
  void aFullCollectionWithinAYoungOneIsOnePause() throws IOException {
    read(
        """
        [3.679s] GC(6) Pause Full (Allocation Failure) 834M->594M(970M) 141.000ms
        [3.679s] GC(5) Pause Young (Allocation Failure) 834M->594M(970M) 150.000ms
        [4.000s] GC(8) Pause Young (CMS Final Remark) 600M->595M(970M) 1.000ms
        [4.003s] GC(7) Pause Remark 600M->595M(970M) 4.000ms
        """);

    assertThat(pauses())
        .containsExactly("Full collection/Allocation Failure/150/594", "Remark//4/0");
  }

  @Test
  void jdk8sEntriesSpanLinesAndHoldOtherThreadsWords() throws IOException {
    read(
        """
        1,000: [GC (Allocation Failure) 1,000: [ParNew
        Desired survivor size 1048576 bytes, new threshold 6 (max 6)
        : 9216K->1024K(9216K), 0,0090000 secs] 10240K->2048K(40960K), 0,0100000 secs] [Times: user=0,01 sys=0,00, real=0,01 secs]
        2,000: [GC (CMS Initial Mark) [1 CMS-initial-mark: 1024K(30720K)] 4096K(40960K), 0,0010000 secs]
        2,001: [CMS-concurrent-mark-start]
        3,000: [GC (Allocation Failure) 3,000: [ParNew (promotion failed): 9216K->9216K(9216K), 0,1 secs]3,1: [CMS3,2: [CMS-concurrent-mark: 1,0/1,2 secs] [Times: user=1,00 sys=0,00, real=1,20 secs]
         (concurrent mode failure): 30000K->5120K(30720K), 0,4 secs] 39216K->5120K(40960K), [Metaspace: 1024K->1024K(9000K)], 0,5000000 secs]
        4,000: [GC pause (G1 Evacuation Pause) (mixed) (to-space exhausted), 0,0200000 secs]
           [GC Worker Start (ms): Min: 1,0]
           [Eden: 7168,0K(7168,0K)->0,0B(4096,0K) Survivors: 0,0B->1024,0K Heap: 30,0M(40,0M)->6,0M(40,0M)]
        5,000: [GC remark 5,000: [GC ref-proc, 0,0004662 secs], 0,0040000 secs]
        6,000: [Pause Init Mark, start]
        6,000: [Pause Init Mark, 2,000 ms]
        7,000: [Full GC (System.gc()) [PSYoungGen: 98289K->0K(82
        """);

    assertThat(pauses())
        .containsExactly(
            "Young collection/Allocation Failure/10/2",
            "Initial Mark//1/0",
            "Full collection/concurrent mode failure/500/5",
            "Mixed collection/evacuation failure/20/6",
            "Remark//4/0",
            "Init Mark//2/0");
    assertThat(sources().get(0).warnings()).anyMatch(it -> it.contains("cut off"));
  }

  @Test
  void whatIsLiveUnderG1IsWhatItsLastMixedCollectionLeaves() throws IOException {
    read(
        """
        [1.000s] GC(1) Pause Cleanup 80M->80M(100M) 1.000ms
        [2.000s] GC(2) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 90M->70M(100M) 1.000ms
        [3.000s] GC(3) Pause Young (Mixed) (G1 Evacuation Pause) 80M->50M(100M) 1.000ms
        [4.000s] GC(4) Pause Young (Mixed) (G1 Evacuation Pause) 60M->30M(100M) 1.000ms
        [5.000s] GC(5) Pause Young (Normal) (G1 Evacuation Pause) 60M->35M(100M) 1.000ms
        """);

    Series live = profiles.gauges().values().iterator().next().of(Gauge.HEAP_LIVE);
    assertThat(live.size()).isOne();
    assertThat(live.last()).isEqualTo(30 << 20);
  }

  @Test
  void aRotatedSetIsOneRunUntilAFileIsMissingOrTheJvmRestarts() throws IOException {
    String young = " Pause Young (Allocation Failure) 9M->1M(20M) 1.000ms\n";
    List<Path> files =
        List.of(
            write("gc.log", "[2026-03-01T11:00:00.000+0000] Using Serial\n"),
            write("gc.log.0", "[2026-03-01T10:30:00.000+0000] GC(90)" + young),
            write(
                "gc.log.3",
                "[2026-03-01T10:00:00.000+0000] Heap Max Capacity: 1G\n[2026-03-01T10:00:01.000+0000] GC(0)"
                    + young),
            write("gc.log.4", "[2026-03-01T10:10:01.000+0000] GC(1)" + young),
            write("other.log", "[1.000s] GC(0)" + young));

    List<List<Path>> sets = GcLogs.rotatedSets(files);
    GcLogs.readInto(profiles, sets.get(0));

    assertThat(sets)
        .containsExactly(List.of(files.get(2), files.get(3), files.get(1), files.get(0)));
    assertThat(sources().stream().map(it -> it.durationNanos() / MILLIS))
        .containsExactly(600_001L, 1L, 0L);
    assertThat(timeline.pauses().get(1).heapLimit()).isEqualTo(1 << 30);
  }

  @ParameterizedTest
  @CsvSource({
    "gc8-g1.log, 7, 35465, 8757",
    "gc8-parallel.log, 5, 1863859, 649240",
    "gc17-g1.log, 4, 44287, 22935",
    "gc17-zgc.log, 3, 46, 31"
  })
  void publicSamples(String name, long count, long micros, long longestMicros) {
    ProfileFiles.readInto(profiles, SharedSamples.folder("formats").resolve(name));

    PauseTotals totals = profiles.pauses().values().iterator().next();
    assertThat(totals.count()).isEqualTo(count);
    assertThat(Math.round(totals.pausedNanos() / 1e3)).isEqualTo(micros);
    assertThat(Math.round(requireNonNull(totals.longest()).nanos() / 1e3)).isEqualTo(longestMicros);
  }

  private List<Source> sources() {
    return profiles.of(Kind.PAUSES).sources();
  }

  /** Each as its name, cause, milliseconds, and the megabytes that it left. */
  private List<String> pauses() {
    return timeline.pauses().stream()
        .map(
            it ->
                it.collector()
                    + "/"
                    + it.cause()
                    + "/"
                    + it.nanos() / MILLIS
                    + "/"
                    + (it.heapBytes() >> 20))
        .toList();
  }

  private void read(String log) throws IOException {
    ProfileFiles.readInto(profiles, write("gc.log", log));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
