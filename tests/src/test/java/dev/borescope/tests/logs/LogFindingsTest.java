package dev.borescope.tests.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.CrashLog;
import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.report.crash.CrashReport;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.tests.SharesMachine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The findings of logs that are too long to wait for, and of crashes that are hard to cause. */
@SharesMachine
class LogFindingsTest {
  private static final int MINUTES_IN_A_WEEK = 7 * 24 * 60;

  @TempDir Path directory;

  @Test
  void aSawtoothIsHealthyWhereverItEnds() throws IOException {
    for (int minutes : new int[] {30, 170, 199, 201, 450, 999, MINUTES_IN_A_WEEK}) {
      assertThat(findings(sawtooth(minutes, minute -> 100))).as("%d minutes", minutes).isEmpty();
    }
  }

  @Test
  void aCacheThatHasFilledIsNoLeak() throws IOException {
    assertThat(findings(sawtooth(MINUTES_IN_A_WEEK, minute -> 100 + Math.min(minute, 6000) / 20)))
        .isEmpty();
  }

  @Test
  void aFloorThatRisesForAWeekIsALeak() throws IOException {
    assertThat(findings(sawtooth(MINUTES_IN_A_WEEK, minute -> 100 + minute / 30)))
        .singleElement()
        .asString()
        .matches("heap: The heap leaks 2.1\\d? MB an hour\\.");
  }

  @Test
  void aBadMinuteIsFoundInAGoodWeek() throws IOException {
    StringBuilder log = sawtooth(MINUTES_IN_A_WEEK, minute -> 100);
    for (int count = 1; count <= 300; count++) {
      log.append(
          pause(
              60_000L * MINUTES_IN_A_WEEK + 200L * count,
              "Full (Metadata GC Threshold)",
              100,
              100));
    }
    assertThat(findings(log))
        .singleElement()
        .asString()
        .matches("pauses: .* for 50% of its worst minute\\.");
  }

  @Test
  void aPauseCostsItsShareOfTheLog() throws IOException {
    String log =
        pause(0, "Young (Allocation Failure)", 9, 0) + pause(100_000, "Full (Ergonomics)", 9, 2000);

    assertThat(FindingsText.findings(read(log), 99))
        .contains("It costs 2 s, 2% of the work's time");
  }

  @Test
  void aLogWithoutTimesStillHasItsLongPauses() throws IOException {
    assertThat(findings("GC(0) Pause Full (Ergonomics) 9M->1M(20M) 900.000ms\n"))
        .containsExactly(
            "pauses: Garbage collection stopped the application for 900 ms in one pause.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SIGSEGV (0xb) | Native frames:~C  [libc.so.6+0x1]  strlen+0x2~C  [libzip.so+0x3]  Java_a_B_c+0x4~Java frames:~J 7% c2 a.B.c()V @ 2 (9 bytes) | library libzip.so failed, in Java_a_B_c, called from a.B.c.
          SIGSEGV (0xb) | Current CompileTask:~C2:  812  90 %  4  a.B::c @ 2 (9 bytes) | as it compiled a.B.c.
          SIGSEGV (0xb) | Native frames:~V  [libjvm.so+0x1]  G1ParScanThreadState::trim_queue()+0x2 | its own code, in G1ParScanThreadState::trim_queue().
          SIGSEGV (0xb) | Stack: [0x1,0x2],  sp=0x1,  free space=4k | ran out of stack
          SIGSEGV (0xb) | siginfo: si_signo: 11 (SIGSEGV), si_code: 0 (SI_USER), si_pid: 5, si_uid: 0 | sent with kill
          SIGBUS (0x7)  | Native frames:~v  ~StubRoutines::jlong_disjoint_arraycopy | mapped from a file
          Out of Memory Error (os_linux.cpp:1) | none | refused the JVM memory
          """)
  void aCrashIsPutDownToItsLikelyCause(String cause, String lines, String expected)
      throws IOException {
    String banner = "# A fatal error has been detected by the Java Runtime Environment:\n#\n#  ";
    Path log =
        Files.writeString(
            directory.resolve("log"),
            banner + cause + ", pid=7, tid=9\n#\n" + lines.replaceAll("(?<! )~", "\n"),
            StandardCharsets.UTF_16);

    assertThat(CrashLog.isCrashLog(log)).isTrue();
    assertThat(CrashReport.explanation(CrashLog.read(log))).contains(expected);
  }

  /** A young collection each minute promotes 2 MB, and a full one comes after every 200. */
  private static StringBuilder sawtooth(int minutes, IntUnaryOperator liveMegabytes) {
    StringBuilder log =
        new StringBuilder("[0.005s] Using Parallel\n[0.005s] Heap Max Capacity: 1G\n");
    for (int minute = 1; minute <= minutes; minute++) {
      String name = minute % 200 == 0 ? "Full (Ergonomics)" : "Young (Allocation Failure)";
      log.append(
          pause(60_000L * minute, name, liveMegabytes.applyAsInt(minute) + 2 * (minute % 200), 20));
    }
    return log;
  }

  private static String pause(long millis, String name, int megabytes, int length) {
    return "["
        + millis
        + "ms] GC(1) Pause "
        + name
        + " 1000M->"
        + megabytes
        + "M(1024M) "
        + length
        + ".000ms\n";
  }

  private List<String> findings(CharSequence log) throws IOException {
    return read(log).all().stream().map(it -> it.type() + ": " + it.text()).toList();
  }

  private Findings read(CharSequence log) throws IOException {
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, Files.writeString(directory.resolve("gc.log"), log));
    return new Findings(profiles);
  }
}
