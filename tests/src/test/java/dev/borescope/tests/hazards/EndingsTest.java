package dev.borescope.tests.hazards;

import dev.borescope.tests.SharesMachine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The first few {@link ShortRun}s, or as many as {@code -Dendings.runs} gives. */
@SharesMachine
class EndingsTest {
  static Stream<ShortRun> runs() {
    return IntStream.range(0, Integer.getInteger("endings.runs", 12)).mapToObj(ShortRun::numbered);
  }

  @ParameterizedTest
  @MethodSource("runs")
  void noneHangsAndEveryFileOpens(
      ShortRun run, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws IOException {
    run.check(directory);
  }
}
