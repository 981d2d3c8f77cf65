package dev.borescope.internal.formats.jfr.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PausesTest {
  private static final long NANOS = 3_000_000;

  @TempDir Path folder;

  @Test
  void aCollectionThatEndsInAChunkWithoutPausesCountsOnce() throws IOException {
    List<RecordedEvent> events = eventsOfOnePause();
    Timeline timeline = new Timeline();
    Import file = new Import(new Profiles(timeline), "a.jfr");
    Set<Long> unfinished = new HashSet<>();

    Pauses first = new Pauses(file, unfinished);
    first.addPause(named("jdk.GCPhasePause", events));
    first.finish(true);
    Pauses second = new Pauses(file, unfinished);
    second.addCollection(named("jdk.GarbageCollection", events));
    second.finish(true);

    assertThat(timeline.pauses()).extracting(Pause::pausedNanos).containsExactly(NANOS);
    assertThat(unfinished).isEmpty();
  }

  private List<RecordedEvent> eventsOfOnePause() throws IOException {
    Profiles profiles = new Profiles(new Timeline());
    Path stacks = Files.writeString(folder.resolve("stacks"), "a.B.main 7\n");
    ProfileFiles.readInto(profiles, stacks);
    profiles.addPause(new Pause(stacks.toString(), 0, NANOS, 1, NANOS, "Z", "Timer", 0, 0));
    Path written = folder.resolve("a.jfr");
    try (OutputStream out = Files.newOutputStream(written)) {
      JfrWriter writer = new JfrWriter(out);
      writer.add(profiles, List.of(Kind.CPU));
      writer.finish();
    }
    return RecordingFile.readAllEvents(written);
  }

  private static RecordedEvent named(String name, List<RecordedEvent> events) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals(name))
        .findAny()
        .orElseThrow();
  }
}
