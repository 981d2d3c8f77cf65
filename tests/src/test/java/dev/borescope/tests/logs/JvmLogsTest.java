package dev.borescope.tests.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.model.Profiles;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.hprof.Hprof;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** GC logs and crash logs that real JVMs write as they run {@link Garbage}. */
@SharesMachine
class JvmLogsTest {
  @TempDir Path directory;

  static Stream<Jdk> jdks() {
    return SavedDumpsTest.jdks();
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void eachCollectorsLogHasThePausesThatItsJvmCounted(Jdk jdk) {
    List<String> collectors =
        jdk.feature() == 8
            ? List.of("Serial", "Parallel", "ConcMarkSweep", "G1")
            : List.of("Serial", "Parallel", "G1", "Z", "Shenandoah");
    for (String collector : collectors) {
      List<String> options = new ArrayList<>(logging(jdk, collector));
      options.addAll(List.of("-Xms64m", "-Xmx64m", "-XX:+Use" + collector + "GC"));
      if (!List.of("Z", "Shenandoah").contains(collector)) {
        options.add("-Xmn4m");
      }
      long counted = Long.parseLong(run(jdk, options, "steady").out().strip());

      Profiles log = new Profiles();
      ProfileFiles.readInto(log, directory.resolve(collector));
      PauseTotals pauses = log.pauses().values().iterator().next();
      // A concurrent collector may have begun another cycle as the program ended.
      long slack = options.contains("-Xmn4m") ? 0 : 8;
      assertThat(pauses.count()).as(collector).isBetween(counted, counted + slack);
      assertThat(log.of(Kind.PAUSES).sources())
          .singleElement()
          .matches(it -> it.warnings().isEmpty());
      Gauges gauges = log.gauges().values().iterator().next();
      assertThat(gauges.of(Gauge.HEAP_LIMIT).last()).as(collector).isEqualTo(64 << 20);
      assertThat(gauges.of(Gauge.HEAP_LIVE).size()).as(collector).isPositive();
    }
  }

  @Test
  void aRotatedLogOfALeakIsOneRunWhoseHeapEndsFull() throws IOException {
    String log = "-Xlog:gc*:gc.log:uptime:filecount=200,filesize=20k";
    run(Jdk.current(), List.of("-Xmx48m", "-XX:+UseSerialGC", log), "leak");
    List<Object> words = new ArrayList<>(List.of("report", "--json"));
    try (Stream<Path> files = Files.list(directory)) {
      files
          .map(Path::getFileName)
          .filter(it -> it.toString().startsWith("gc.log"))
          .forEach(words::add);
    }
    assertThat(words).hasSizeGreaterThan(3);

    JsonValue report =
        JsonValue.parse(Fork.run(Commands.borescope(directory, words.toArray())).out());

    assertThat(report.list("recordings")).hasSize(1);
    assertThat(report.list("findings").get(0).text("type")).isEqualTo("heap");
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void aCrashLogGivesItsCauseThreadAndFrames(Jdk jdk) {
    String noCore =
        jdk.feature() == 8 ? "-XX:-CreateMinidumpOnCrash" : "-XX:-CreateCoredumpOnCrash";
    long pid = run(jdk, List.of("-Xmx32m", noCore, "-Dpassword=hunter2"), "crash").pid();

    String json =
        Fork.run(Commands.borescope(directory, "report", "--json", "hs_err_pid" + pid + ".log"))
            .out();

    JsonValue crash = JsonValue.parse(json).list("crashes").get(0);
    assertThat(crash.text("cause")).isEqualTo("SIGSEGV (0xb)");
    assertThat(crash.text("signal")).isEqualTo("SEGV_MAPERR at 0x10");
    assertThat(crash.text("thread")).isEqualTo("the \"poker\"");
    assertThat(crash.text("program")).isEqualTo(Garbage.class.getName());
    assertThat(crash.text("type")).isEqualTo("unsafe");
    assertThat(crash.text("text")).endsWith("called from " + Garbage.class.getName() + ".poke.");
    assertThat(crash.list("frames")).anyMatch(it -> it.text("name").equals("java.lang.Thread.run"));
    assertThat(json).doesNotContain("hunter2");
  }

  private static List<String> logging(Jdk jdk, String file) {
    return jdk.feature() == 8
        ? List.of(
            "-Xloggc:" + file,
            "-XX:+PrintGCDetails",
            "-XX:+PrintHeapAtGC",
            "-XX:+PrintTenuringDistribution")
        : List.of("-Xlog:gc*:" + file + ":time,uptime,pid,level,tags");
  }

  private Fork.Result run(Jdk jdk, List<String> options, String mode) {
    return Fork.run(Hprof.java(jdk, directory, options, Garbage.class, mode));
  }
}
