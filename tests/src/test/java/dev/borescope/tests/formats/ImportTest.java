package dev.borescope.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.foreign.ForeignKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Samples.Row;
import dev.borescope.tests.harness.Tools;
import dev.borescope.tests.workloads.Steady;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import jdk.jfr.consumer.RecordingFile;
import one.convert.Arguments;
import one.convert.JfrToPprof;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files that the JDK and async-profiler really write. */
class ImportTest extends FormatsTestBase {
  private static final String STEADY = Steady.class.getName();

  private String asyncProfiler;
  private long rounds;

  @BeforeAll
  void record(@TempDir Path temporary) throws IOException {
    assumeTrue(System.getProperty("os.arch").equals("amd64"));
    directory = temporary;
    asyncProfiler = "-agentpath:" + Tools.asyncProfiler(directory) + "=start,";
    String everything =
        "event=ctimer,interval=5ms,wall=20ms,alloc=512k,live,lock=0,trace=" + STEADY + ".compute";
    rounds = steady(Jdk.current(), 700, asyncProfiler + everything + ",file=async.jfr");
  }

  @Test
  void everyKindOfAsyncProfilersAgreesWithItsOwnConverter() throws IOException {
    Samples cpu = read("async.jfr", Kind.CPU);
    Samples wall = read("async.jfr", Kind.WALL);
    Map<String, Long> leaves = converted("async.jfr", "--cpu");

    assertThat(cpu.count()).isEqualTo(total(leaves));
    assertThat(cpu.value()).isEqualTo(cpu.count() * 5_000_000);
    assertThat(sums(cpu.under("Burn.spin"), ImportTest::leaf, Row::count))
        .containsEntry(
            "dev.borescope.tests.workloads.Burn.spin",
            leaves.get("dev.borescope.tests.workloads.Burn.spin"));
    assertThat(wall.value()).isEqualTo(total(converted("async.jfr", "--wall")) * 20_000_000);
    assertThat(wall.onThread("C1 CompilerThre").rows())
        .isNotEmpty()
        .allMatch(row -> row.root().kind().isMarker());
    assertThat(sums(read("async.jfr", Kind.ALLOC), Row::label, Row::value))
        .isEqualTo(converted("async.jfr", "--alloc", "--total"));
    assertThat(sums(read("async.jfr", Kind.LIVE), Row::label, Row::value))
        .isEqualTo(converted("async.jfr", "--live", "--total"));
    assertThat(read("async.jfr", Kind.LOCKS).value())
        .isCloseTo(total(converted("async.jfr", "--lock", "--total")), withinPercentage(0.1));
    assertThat(sums(read("async.jfr", Kind.CALLS), ImportTest::leaf, Row::value))
        .isEqualTo(Map.of(STEADY + ".compute", rounds));
  }

  /** The JDK's parser fails on it if it takes its log to be on. */
  @Test
  void theLauncherDoesNotCallASoundFileDamaged() {
    Path file = Project.ROOT.resolve("../shared/formats/samples/nativemem.jfr.gz");
    if (!Files.exists(file)) {
      skip("this test needs " + file);
    }

    assertThat(borescope("report " + file)).contains("57 blocks").doesNotContain("damaged");
  }

  @Test
  void itsCallsOfMallocAndFreeAgreeToo() throws IOException {
    steady(Jdk.current(), 100, asyncProfiler + "nativemem,file=malloc.jfr");

    assertThat(read("malloc.jfr", ForeignKinds.MALLOC).value())
        .isEqualTo(total(converted("malloc.jfr", "--nativemem", "--total")));
    assertThat(read("malloc.jfr", Kind.NATIVE).value())
        .isPositive()
        .isEqualTo(
            total(converted("malloc.jfr", "--nativemem", "--total", "--leak", "--tail", "0")));
  }

  @Test
  void itsPprofFilesSayTheSame() throws IOException {
    for (String kind : List.of("cpu", "alloc")) {
      JfrToPprof.convert(
          directory + "/async.jfr",
          directory + "/" + kind,
          new Arguments("-o", "pb.gz", "--" + kind, "--total", "-t"));
    }

    assertThat(sums(read("cpu", Kind.CPU), Row::thread, Row::count))
        .isEqualTo(sums(read("async.jfr", Kind.CPU), Row::thread, Row::count));
    assertThat(sums(read("alloc", Kind.ALLOC), row -> leaf(row) + row.label(), Row::value))
        .isEqualTo(sums(read("async.jfr", Kind.ALLOC), row -> leaf(row) + row.label(), Row::value));
  }

  @Test
  void soDoItsCollapsedStacks() throws IOException {
    steady(
        Jdk.current(),
        200,
        asyncProfiler + "event=wall,interval=10ms,threads,ann,sig,collapsed,file=wall.txt");
    long made =
        steady(Jdk.current(), 200, asyncProfiler + "alloc=512k,total,collapsed,file=alloc.txt");
    Samples wall = read("wall.txt", Kind.WALL);

    assertThat(wall.count())
        .isEqualTo(
            Files.readAllLines(directory.resolve("wall.txt")).stream()
                .mapToLong(line -> Long.parseLong(line.replaceFirst(".* ", "")))
                .sum());
    assertThat(wall.onThread("stuck").under(STEADY + ".stuck").count()).isPositive();
    assertThat(wall.onThread("VM Thread").rows())
        .isNotEmpty()
        .allMatch(row -> row.root().kind() == FrameKind.THREAD);
    assertThat(
            read("alloc.txt", Kind.ALLOC)
                .where(
                    row -> leaf(row).equals(STEADY + ".allocate") && row.label().equals("byte[]"))
                .value())
        .isCloseTo(made * Steady.BYTES, withinPercentage(50));
  }

  @OnEachJdk
  void theJdksOwnRecordings(Jdk jdk) throws IOException {
    String file = jdk.feature() + ".jfr";
    boolean hasMore = jdk.feature() >= 25;
    String more =
        ",jdk.CPUTimeSample#enabled=true,method-trace="
            + STEADY
            + "::compute;"
            + STEADY
            + "::round,method-timing="
            + STEADY
            + "::keep";
    long made =
        steady(
            jdk,
            600,
            "-XX:StartFlightRecording=settings=profile,jdk.JavaMonitorEnter#threshold=1ms,filename="
                + file
                + (hasMore ? more : ""));
    Profiles profiles = new Profiles(new Timeline());
    ProfileFiles.readInto(profiles, directory.resolve(file));
    Samples cpu = read(file, Kind.CPU).where(row -> !row.isMissed());

    assertThat(cpu.count())
        .isEqualTo(events(file, hasMore ? "jdk.CPUTimeSample" : "jdk.ExecutionSample"));
    assertThat(cpu.source().intervalNanos()).isEqualTo(10_000_000);
    assertThat(cpu.source().program()).isEqualTo(STEADY);
    assertThat(cpu.under("Steady.compute").count()).isPositive();
    // The converter drops what has no stack.
    assertThat(
            read(file, Kind.ALLOC).where(row -> !leaf(row).equals("[broken: no frames]")).value())
        .isEqualTo(total(converted(file, "--alloc", "--total")));
    assertThat(sums(read(file, Kind.LOCKS).onThread("waiter"), Row::label, Row::value))
        .containsKey(STEADY + "$Till");
    assertThat(profiles.timeline().lanes())
        .filteredOn(lane -> lane.thread().equals("waiter"))
        .singleElement()
        .matches(lane -> lane.javaId() > 0 && lane.kernelId() > 0 && !lane.virtual());
    assertThat(profiles.timeline().pauses())
        .hasSize((int) events(file, "jdk.GCPhasePause"))
        .anyMatch(pause -> pause.cause().equals("System.gc()"));
    if (hasMore) {
      assertThat(sums(read(file, Kind.CALLS), ImportTest::leaf, Row::value))
          .isEqualTo(
              Map.of(STEADY + ".round", made, STEADY + ".compute", made, STEADY + ".keep", made));
      assertThat(profiles.timeline().calls())
          .filteredOn(call -> call.depth() == 1)
          .hasSize((int) made)
          .allMatch(call -> call.name().endsWith("compute"));
    }
  }

  @Test
  void joinedGzippedAndCutOffFilesGiveTheirWholeChunks() throws IOException {
    byte[] chunk = Files.readAllBytes(directory.resolve("async.jfr"));
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(directory.resolve("joined")))) {
      out.write(chunk);
      out.write(chunk);
      out.write(chunk, 0, chunk.length - 1);
    }
    Samples joined = read("joined", Kind.CPU);

    assertThat(joined.count()).isEqualTo(2 * read("async.jfr", Kind.CPU).count());
    assertThat(joined.source().warnings()).anyMatch(warning -> warning.contains("cut off"));
  }

  @Test
  void aChunkThatWasNeverClosedOpensAndADamagedOneIsRefused() throws IOException {
    byte[] chunk = Files.readAllBytes(directory.resolve("async.jfr"));
    chunk[64] = 3;
    Files.write(directory.resolve("open"), chunk);
    ByteBuffer.wrap(chunk).putLong(16, 68); // Its constants are now said to be its metadata.
    Files.write(directory.resolve("damaged"), chunk);

    assertThat(read("open", Kind.CPU).source().complete()).isFalse();
    assertThatThrownBy(() -> read("damaged", Kind.CPU))
        .hasMessageContaining("is damaged after byte 0");
  }

  private long events(String file, String type) throws IOException {
    return RecordingFile.readAllEvents(directory.resolve(file)).stream()
        .filter(event -> event.getEventType().getName().equals(type))
        .count();
  }

  private static long total(Map<String, Long> sums) {
    return sums.values().stream().mapToLong(Long::longValue).sum();
  }
}
