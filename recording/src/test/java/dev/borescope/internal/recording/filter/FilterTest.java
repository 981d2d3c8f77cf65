package dev.borescope.internal.recording.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
  private static final List<String> NONE = List.of();

  private final Profiles all = new Profiles(new Timeline());

  FilterTest() {
    BoreReader.readInto(all, Path.of("src/test/resources/fixtures/v1-every-kind.bore"));
  }

  @Test
  void theTwoSidesOfAnyMomentAddUpToTheWhole() {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      Time cut = new Time(random.nextLong(Period.of(all).nanos()) + "ns");
      Profiles before = kept(new Filter(NONE, null, cut, NONE, NONE, List.of(), null));
      Profiles after = kept(new Filter(NONE, cut, null, NONE, NONE, List.of(), null));
      for (Kind kind : all.kinds()) {
        // What is live at the end is live whenever the range begins.
        long earlier = Kind.LIVE.equals(kind) ? 0 : total(before.of(kind));
        assertThat(earlier + total(after.of(kind))).isCloseTo(total(all.of(kind)), within(100L));
        assertThat(after.timeline().of(after.of(kind)).isWhole()).isTrue();
      }
      assertThat(Period.of(before).to()).isEqualTo(Period.of(after).from());
    }
  }

  @Test
  void whatAPatternIncludesIsWhatItExcludes() {
    List<String> pattern = List.of("JAVA.*.thread.");
    Profile included =
        kept(new Filter(NONE, null, null, pattern, NONE, List.of(), null)).of(Kind.WALL);
    Profile excluded =
        kept(new Filter(NONE, null, null, NONE, pattern, List.of(), null)).of(Kind.WALL);

    assertThat(total(included)).isPositive();
    assertThat(total(excluded)).isPositive().isEqualTo(total(all.of(Kind.WALL)) - total(included));
    assertThat(IntStream.range(0, included.rowCount()))
        .allMatch(
            row ->
                included
                    .stacks()
                    .path(included.stack(row))
                    .toString()
                    .contains("java.lang.Thread,"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStacksThatAreKeptAreCountedWhateverTheyWeigh(boolean timed) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    BoreWriter writer = new BoreWriter(file);
    writer.property(Bore.intervalKey(Kind.CPU), "1000000");
    writer.method(1, new Method("a.B", "run", "()V", ""));
    writer.frame(1, 1, FrameKind.C2);
    writer.frame(1, 0, FrameKind.MISSED);
    writer.stack(0, 0);
    writer.stack(0, 1);
    for (int sample = 0; sample < 500; sample++) {
      writer.sample(Sample.of(Kind.CPU, sample, "small", 1, "", 1, 1_000_000L));
      writer.sample(Sample.of(Kind.ALLOC, sample, "small", 1, "", 1, 1000));
    }
    writer.sample(Sample.of(Kind.CPU, 500, "small", 2, "", 300, 300 * 1_000_000L));
    writer.sample(Sample.of(Kind.CPU, 500, "large", 2, "", 100_000, 100_000 * 1_000_000L));
    writer.sample(Sample.of(Kind.ALLOC, 500, "large", 1, "", 1, 1_000_000_000));
    writer.end();
    Profiles read = new Profiles(timed ? new Timeline() : null);
    BoreReader.readInto(read, "x", new ByteArrayInputStream(file.toByteArray()));

    Profiles kept = new Profiles();
    Filter filter = new Filter(List.of("small"), null, null, NONE, NONE, List.of(), null);
    new FilteredCopy(filter, Period.of(read), read, kept).run();

    assertThat(kept.of(Kind.CPU).sources().get(0).walks()).isEqualTo(500);
    assertThat(kept.of(Kind.ALLOC).sources().get(0).walks()).isEqualTo(500);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90s                       | 2026-03-02T00:00:30Z
          1,5 M                     | 2026-03-02T00:00:30Z
          -10s                      | 2026-03-02T00:00:50Z
          23:59:30                  | 2026-03-01T23:59:30Z
          0:00:10,5                 | 2026-03-02T00:00:10.500Z
          2026-03-02t01:00:05+01:00 | 2026-03-02T00:00:05Z
          2026-03-02 00:00:05 UTC   | 2026-03-02T00:00:05Z
          2026-03-02 00:00          | 2026-03-02T00:00:00Z
          """)
  void aTimeIsFromTheStartOrTheEndOrOnTheClock(String typed, Instant expected) {
    long start = Period.nanosOf(Instant.parse("2026-03-01T23:59:00Z"));
    Period whole = new Period(start, start + 120_000_000_000L);

    assertThat(new Time(typed, ZoneOffset.UTC).within(whole)).isEqualTo(Period.nanosOf(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "soon", "25:00", "2026-13-01T00:00Z", "--5s"})
  void anythingElseIsRefusedWithExamples(String typed) {
    assertThatThrownBy(() -> new Time(typed))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("90s from the start");
  }

  private Profiles kept(Filter filter) {
    Profiles kept = new Profiles(new Timeline());
    assertThat(new FilteredCopy(filter, Period.of(all), all, kept).run()).isEmpty();
    return kept;
  }

  private static long total(Profile profile) {
    return IntStream.range(0, profile.rowCount()).mapToLong(profile::value).sum();
  }
}
