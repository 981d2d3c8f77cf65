package dev.borescope.internal.recording.bore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Files that the agent wrote in each format version. They must open for good, so never edit one.
 */
class FixturesTest {
  private static final Path FIXTURES = Path.of("src/test/resources/fixtures");

  @ParameterizedTest
  @CsvSource({
    "v1-complete, dev.borescope.examples.Shop, true",
    "v1-killed-in-pause, dev.borescope.tests.workloads.EndlessPause, false"
  })
  void opensWhole(String name, String program, boolean complete) throws IOException {
    Profile profile = new Profiles().of(Kind.CPU);
    BoreReader.readInto(profile.family(), FIXTURES.resolve(name + ".bore"));
    Map<String, Long> expected = new HashMap<>();
    for (String line : Files.readAllLines(FIXTURES.resolve(name + ".collapsed"))) {
      int space = line.lastIndexOf(' ');
      expected.put(line.substring(0, space), Long.parseLong(line.substring(space + 1)));
    }
    assertThat(BoreReaderTest.rows(profile)).isEqualTo(expected);
    assertThat(profile.sources().get(0).program()).isEqualTo(program);
    assertThat(profile.sources().get(0).complete()).isEqualTo(complete);
  }

  @Test
  void theCurrentVersionHasOne() {
    assertThat(FIXTURES.resolve("v" + Bore.VERSION + "-complete.bore")).exists();
  }
}
