package dev.borescope.internal.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other people's profiles, whose answers come with them. */
class PublicProfilesTest {
  @ParameterizedTest
  @CsvSource({
    "datadog.jfr.gz, cpu, 14202",
    "datadog.jfr.gz, wall, 12813",
    "nativemem.jfr.gz, malloc, 57",
    // The JDK's parser reads one event ahead, and so loses the last before the bad chunk.
    "bad-last-chunk.jfr.gz, wall, 1012",
    "perf-vertx.collapsed.gz, cpu, 285"
  })
  void theyHaveTheirSamples(String file, String kind, long samples) {
    Profiles profiles = read(file).profiles();

    assertThat(profiles.kinds())
        .filteredOn(it -> it.id().equals(kind))
        .extracting(it -> profiles.of(it).sources().get(0).samples())
        .containsExactly(samples);
  }

  @Test
  void aBadChunkCostsOnlyItself() {
    ReadProfiles read = read("bad-last-chunk.jfr.gz");

    assertThat(read.warnings(Kind.WALL)).anyMatch(it -> it.contains("damaged after byte 127,450"));
    assertThat(read.total(Kind.ALLOC)).isPositive();
  }

  @Test
  void pyroscopesTypesAreKnown() {
    Profile allocated = read("pyroscope-alloc.pb.gz").profiles().of(Kind.ALLOC);

    assertThat(allocated.rowCount()).isGreaterThan(1000);
    assertThat(allocated.sources().get(0).durationNanos()).isZero();
  }

  private static ReadProfiles read(String file) {
    return ReadProfiles.of(SharedSamples.folder("formats").resolve(file));
  }
}
