package dev.borescope.tests.hazards;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.formats.trace.BoxHistory;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Crowded;
import dev.borescope.tests.workloads.Glutton;
import dev.borescope.tests.workloads.Littered;
import dev.borescope.tests.workloads.Starved;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each allocation that fails costs several collections, so in a full heap the agent tries none.
 * {@code -Dheap.collectors=Serial,Parallel,G1,Z,Shenandoah} runs every recorder on each of those.
 */
@SharesMachine
class FullHeapTest {
  private static final String EVERYTHING =
      "cpu,wall,alloc,locks,budget=50,time=Starved*.*," + "trace=maximal=all,methods=Starved*.*()";

  /** The JVM's log of an error that it throws itself, with the time. */
  private static final Pattern REFUSAL =
      Pattern.compile("\\[(\\d+)ns] Exception <a 'java/lang/OutOfMemoryError'.*\\n.*thrown \\[");

  @TempDir Path directory;

  /** What happened while the heap was full. */
  private record Starvation(long collections, long refusals, long blockedNanos, String err) {}

  @OnEachJdk
  void noRecorderAllocatesAndWhatNeedsNoHeapIsStillRecorded(Jdk jdk) throws IOException {
    for (String collector : System.getProperty("heap.collectors", "G1").split(",", -1)) {
      Starvation plain = starve(jdk, collector, "", 0);
      Starvation recorded = starve(jdk, collector, EVERYTHING, 2_200);

      assertThat(recorded.refusals()).as(collector).isEqualTo(plain.refusals()).isZero();
      // The concurrent collectors keep running in a full heap, agent or none.
      if (!collector.equals("Z") && !collector.equals("Shenandoah")) {
        assertThat(recorded.collections()).as(collector).isEqualTo(plain.collections());
      }
      Samples waits =
          Samples.read(file(), Kind.LOCKS)
              .onThread("rival")
              .where(row -> row.label().equals(Starved.Till.class.getName()));
      assertThat(waits.count()).isEqualTo(Starved.TURNS);
      assertThat(waits.value()).isCloseTo(recorded.blockedNanos(), withinPercentage(20));
      assertThat(timedCalls("descendAgain")).isEqualTo(Starved.DEPTH);
      assertThat(recorded.err()).isEmpty();
    }
  }

  /** A busy machine also leaves the probes uncompiled until the heap is full. */
  @OnEachJdk
  void theProbesAreCompiledInAFullHeapWithoutAllocating(Jdk jdk) throws IOException {
    Starvation recorded = starve(jdk, "G1", EVERYTHING, 0, "-XX:-TieredCompilation");

    assertThat(recorded.refusals()).isZero();
    assertThat(recorded.collections()).isZero();
  }

  @Test
  void theBlackBoxGoesOn() throws IOException {
    // The rival's first event gives it a buffer, while there is still room.
    Starvation recorded = starve(Jdk.current(), "G1", "trace=maximal=all", 0);

    assertThat(recorded.refusals()).isZero();
    History history = new History(10_000, null);
    BoxHistory.feed(requireNonNull(BoxReader.read(file())), "full.bore", history);
    List<String> texts =
        history.tracks().stream()
            .filter(track -> track.thread().name().equals("rival"))
            .flatMap(track -> track.recent().stream())
            .map(step -> step.moment().detail().get().text())
            .toList();
    assertThat(texts)
        .filteredOn(text -> text.contains("blocked on monitor"))
        .hasSizeGreaterThanOrEqualTo(Starved.TURNS);
    assertThat(texts).last().isEqualTo("thread rival ended");
    assertThat(history.losses().dropped()).as("the events of the thread that started").isPositive();
  }

  @Test
  void aUsersListenerMissesEventsWhichAreCountedAndReported() throws IOException {
    writeUserJar(Listening.class);
    Starvation recorded = starve(Jdk.current(), "G1", "cpu,agent=user.jar", 0);

    assertThat(recorded.refusals()).isZero();
    assertThat(recorded.collections()).isZero();
    List<String> lines = recorded.err().lines().toList();
    assertThat(lines).hasSize(2);
    assertThat(lines.get(0))
        .isEqualTo("borescope: user.jar: its listeners miss events while the heap is full");
    assertThat(Long.parseLong(lines.get(1).substring("lost ".length())))
        .isGreaterThanOrEqualTo(Starved.TURNS);
  }

  @Test
  void theRestOfABatchOfEventsWaitsWhileTheHeapIsFull() throws IOException {
    writeUserJar(Dawdling.class);
    Starvation recorded = starve(Jdk.current(), "G1", "cpu,agent=user.jar", 500);

    assertThat(recorded.refusals()).isZero();
    assertThat(recorded.collections()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time=Starved*.*",
        "time=*,!java.*,!jdk.*,!sun.*,!com.*,!javax.*",
      })
  void eachCallIsCountedOrReportedAsMissing(String options) throws IOException {
    Starvation recorded = starve(Jdk.current(), "Serial", options, 0);

    assertThat(recorded.refusals()).isZero();
    assertThat(recorded.collections()).isZero();
    assertThat(timedCalls("descendAgain")).isEqualTo(Starved.DEPTH);
    long missing =
        (1 + Starved.DEPTH - timedCalls("descend"))
            + (2 + Starved.STEPS - timedCalls("left") - timedCalls("right"));
    assertThat(missing).isPositive();
    // The workload's few other calls are missing too.
    assertThat(reportedLostCalls()).isBetween(missing, missing + 1_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "locks,time=Glutton.run,trace=maximal=all,methods=Glutton.run()",
        "time=*,!java.*,!jdk.*,!sun.*,!com.*,!javax.*",
        "cpu,wall"
      })
  void aThreadThatHasEndedDoesNotKeepTheHeapFull(String options) {
    List<String> flags = flags("-Xmx24m", "Serial", options);
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, flags, Glutton.class));

    assertThat(result.out()).as(result.err()).isEqualTo("finished\n");
  }

  @Test
  void aJvmThatIsSparedJvmtiIsLeftAloneToo() throws IOException {
    Starvation recorded = starve(Jdk.current(), "G1", "cpu=light", 2_500);

    assertThat(recorded.refusals()).isZero();
    assertThat(recorded.collections()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Serial", "G1", "Z"})
  void garbageAndRequestsThatAreTooLargeCostNoData(String collector) {
    List<String> flags = flags("-Xmx64m", collector, "time=Littered.descend");
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, flags, Littered.class));

    assertThat(result.out().lines()).as(result.err()).hasSize(4);
    assertThat(timedCalls("descend")).isEqualTo(Littered.ROUNDS * (Littered.ROUNDS + 1) / 2);
  }

  @Test
  void aHeapThatStaysNearlyFullIsStillRecorded() throws InterruptedException {
    List<String> flags = flags("-Xmx128m", "Serial", "time=Crowded.once");
    try (Fork jvm = new Fork(Fork.java(Jdk.current(), directory, flags, Crowded.class))) {
      jvm.awaitOutput("crowded");
      for (int look = 0; look < 300 && timedCalls("once") == 0; look++) {
        Thread.sleep(100);
      }
      assertThat(jvm.process().isAlive()).as(jvm.errors()).isTrue();
      assertThat(timedCalls("once")).isOne();
    }
  }

  private void writeUserJar(Class<?> agent) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Borescope-Agent", agent.getName());
    String entry = agent.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(directory.resolve("user.jar")), manifest)) {
      jar.putNextEntry(new JarEntry(entry));
      Files.copy(Project.locationOf(agent).resolve(entry), jar);
    }
  }

  private Starvation starve(
      Jdk jdk, String collector, String options, int idleMillis, String... moreFlags)
      throws IOException {
    List<String> flags = flags("-Xmx24m", collector, options);
    flags.addAll(List.of(moreFlags));
    flags.add("-Xlog:exceptions:file=exceptions.log:timenanos:filecount=0");
    Fork.Result result =
        Fork.run(Fork.java(jdk, directory, flags, Starved.class, Integer.toString(idleMillis)));
    assertThat(result.exitCode()).as(result.err()).isZero();

    String[] fields = result.out().strip().split(" ", -1);
    long from = Long.parseLong(fields[1]);
    long to = Long.parseLong(fields[2]);
    String log = Files.readString(directory.resolve("exceptions.log"), StandardCharsets.ISO_8859_1);
    List<Long> times =
        REFUSAL.matcher(log).results().map(found -> Long.parseLong(found.group(1))).toList();
    assertThat(times).as("the workload's own refusals").anyMatch(time -> time < from);
    long refusals = times.stream().filter(time -> time >= from && time <= to).count();
    return new Starvation(
        Long.parseLong(fields[0]), refusals, Long.parseLong(fields[3]), result.err());
  }

  private static List<String> flags(String heap, String collector, String options) {
    List<String> flags = new ArrayList<>(List.of(heap, "-XX:+Use" + collector + "GC"));
    if (options.contains("maximal=all")) {
      // The JVM logs each event for the tracepoint of exhaustion.
      flags.add("-Xlog:disable");
    }
    if (!options.isEmpty()) {
      flags.add(Project.agent("output=full.bore," + options));
    }
    return flags;
  }

  private long reportedLostCalls() {
    String warnings = String.join(" ", Samples.read(file(), Kind.CALLS).source().warnings());
    return Pattern.compile("(\\d+) calls")
        .matcher(warnings)
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }

  private long timedCalls(String method) {
    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, file());
    return Evidence.timedCalls(profiles, method);
  }

  private Path file() {
    return directory.resolve("full.bore");
  }
}
