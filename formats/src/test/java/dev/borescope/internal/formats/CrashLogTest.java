package dev.borescope.internal.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Crash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashLogTest {
  private static final String LOG =
      """
      # A fatal error has been detected by the Java Runtime Environment:
      #
      #  Internal Error (debug.cpp:7), pid=7, tid=9
      #  fatal error: OutOfMemory encountered: Java heap space
      #
      Time: Fri Dec  4 15:45:01 2026 +0545 elapsed time: 12.3 seconds (0d 0h 0m 12s)

      Current thread (0x00007f12):  JavaThread "the "last" one" daemon [_thread_in_vm, id=9]
      """;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void belongsOnlyToTheRecordingThatEndedWithIt(String lineEnd, @TempDir Path directory)
      throws IOException {
    Path log = Files.writeString(directory.resolve("hs_err_pid7.log"), LOG.replace("\n", lineEnd));
    Path recording = directory.resolve("a.bore");
    Instant end = Instant.parse("2026-12-04T09:59:59Z");

    assertThat(CrashLog.find(recording, 7, end))
        .get()
        .extracting(Crash::log, Crash::cause, Crash::thread)
        .containsExactly(
            log.toString(),
            "Internal Error (debug.cpp:7), fatal error: OutOfMemory encountered: Java heap space",
            "the \"last\" one");
    assertThat(CrashLog.find(recording, 8, end)).isEmpty();
    assertThat(CrashLog.find(recording, 7, end.plusSeconds(60))).isEmpty();
    assertThat(CrashLog.find(recording, 7, end.minusSeconds(60))).isEmpty();
  }
}
