package dev.borescope.internal.recording.bore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final Path FIXTURE = Path.of("src/test/resources/fixtures/v1-every-kind.bore");

  @Test
  void eachKindsEventsAddUpToItsRowsAndLieWithinTheRecording() {
    Timeline timeline = new Timeline();
    Profiles profiles = new Profiles(timeline);
    BoreReader.readInto(profiles, FIXTURE);

    assertThat(profiles.kinds())
        .extracting(Kind::id)
        .containsExactly("cpu", "wall", "alloc", "locks", "time", "calls", "live", "holders");
    for (Kind kind : profiles.kinds()) {
      Profile profile = profiles.of(kind);
      Source source = profile.sources().get(0);
      long start = source.start().toEpochMilli() * 1_000_000;
      Events events = timeline.of(profile);
      long[] sums = new long[profile.rowCount()];
      for (int event = 0; event < events.size(); event++) {
        sums[events.row(event)] += events.value(event);
        assertThat(events.partWithin(event, start, start + source.durationNanos() + 1)).isOne();
        assertThat(timeline.lanes().get(events.lane(event)).thread())
            .isEqualTo(profile.thread(events.row(event)));
      }
      for (int row = 0; row < sums.length; row++) {
        assertThat(sums[row]).isEqualTo(profile.value(row));
      }
    }
  }

  @Test
  void pastItsLimitItHoldsNothingAndTheProfilesAreWhole() {
    Timeline timeline = new Timeline(10);
    Profiles profiles = new Profiles(timeline);
    BoreReader.readInto(profiles, FIXTURE);

    assertThat(timeline.isOverflowed()).isTrue();
    assertThat(timeline.of(profiles.of(Kind.CPU)).size()).isZero();
    assertThat(timeline.of(profiles.of(Kind.CPU)).isWhole()).isFalse();
  }
}
