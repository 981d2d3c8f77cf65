package dev.borescope.internal.formats.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.codecs.trace.TrcExport;
import dev.borescope.internal.formats.SharedSamples;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.Track;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.internal.recording.box.BlackBox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HistoriesTest {
  private static final Path FIXTURE =
      Path.of("../recording/src/test/resources/fixtures/v2-killed.bore.gz");

  @Test
  void aKilledRecordingSaysWhereItWas() {
    History history = new History(3, null);
    Timeline timeline = new Timeline();
    history.logTo(timeline, "fixture");
    BoxHistory.feed(BoxReader.read(FIXTURE), "fixture", history);

    assertThat(history.source().complete()).isFalse();
    Track main =
        history.tracks().stream()
            .filter(it -> it.thread().name().equals("main"))
            .findFirst()
            .orElseThrow();
    assertThat(main.inside())
        .extracting(call -> call.method().name())
        .containsExactly("main", "close");
    assertThat(main.inside().get(1).detail().get().values()).containsExactly("\"wait\"");
    assertThat(timeline.calls())
        .filteredOn(call -> call.exit() == null && call.entry().method() != null)
        .extracting(Call::entry)
        .containsAll(main.inside());
    assertThat(timeline.calls()).anyMatch(call -> call.exit() != null && call.nanos() > 0);
  }

  @Property(seed = "6", tries = 300)
  void aDamagedOrCutBoxGivesWhatItHoldsOrOneLine(@ForAll long seed) throws IOException {
    byte[] bytes;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FIXTURE))) {
      bytes = in.readAllBytes();
    }
    byte[] whole = bytes;
    int[] used = IntStream.range(Long.BYTES, 256 << 10).filter(at -> whole[at] != 0).toArray();
    Random random = new Random(seed);
    for (int flips = random.nextInt(30); flips > 0; flips--) {
      bytes[used[random.nextInt(used.length)] + random.nextInt(2)] ^=
          (byte) (1 << random.nextInt(8));
    }
    Path file = Files.createTempFile("damaged", ".bore");
    try {
      Files.write(
          file, random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(50_000)) : bytes);
      History history = new History(100, new Profiles());
      BlackBox box = BoxReader.read(file);
      BoxHistory.feed(box, "damaged", history);
      history
          .tracks()
          .forEach(
              track ->
                  track
                      .recent()
                      .forEach(step -> assertThat(step.moment().detail().get()).isNotNull()));
      TrcExport.write(box, OutputStream.nullOutputStream());
    } catch (BadInputException e) {
      assertThat(e.getMessage()).contains("; ");
    } finally {
      Files.delete(file);
    }
  }

  /** The counts are those of the lines that OpenJ9's formatter gave. */
  @Test
  void readsOpenJ9sMethodTraceWithoutACatalogue() throws IOException {
    Path samples = SharedSamples.folder("trace");
    Profiles profiles = new Profiles();
    History history = new History(0, profiles);
    TrcHistory.feed(samples.resolve("mt32.trc"), history);

    String expected;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(samples.resolve("mt32.trc.txt.gz")))) {
      expected = new String(in.readAllBytes(), UTF_8);
    }
    assertThat(profiles.timings().methods())
        .hasSizeGreaterThan(3)
        .allSatisfy(
            (method, times) -> {
              String entry = ">" + method.qualifiedName() + method.descriptor() + " ";
              assertThat(times.calls())
                  .as(entry)
                  .isEqualTo(expected.lines().filter(line -> line.contains(entry)).count());
              assertThat(times.ended()).as(entry).isEqualTo(times.calls());
            });
    assertThat(history.tracks())
        .extracting(track -> track.thread().name())
        .contains("main", "worker-0", "worker-2");
  }

  @Test
  void namesTheComponentsThatNoCatalogueHas() {
    History history = new History(0, null);
    TrcHistory.feed(SharedSamples.folder("trace").resolve("mt32.trc"), history);

    assertThat(history.source().warnings())
        .anyMatch(it -> it.startsWith("No catalogue has Shop, j9trc_aux. Unless that is an"));
  }
}
