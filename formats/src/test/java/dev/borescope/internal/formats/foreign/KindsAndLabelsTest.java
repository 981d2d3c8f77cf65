package dev.borescope.internal.formats.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.formats.hprof.ProfileExport;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.formats.perfetto.PerfettoWriter;
import dev.borescope.internal.formats.pprof.PprofWriter;
import dev.borescope.internal.formats.proto.Fields;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kinds of every shape and unit, with labels, spans and threads, through each format and back. */
class KindsAndLabelsTest {
  private static final long START = 1_700_000_000_000_000_000L;
  private static final int TRACK_DESCRIPTOR = 60;
  private static final long INTERVAL = 2_000_000;
  private static final LabelQuery WHOLE = new LabelQuery(Map.of(), null, true);
  private static final Kind SQL =
      new Kind("query", "SQL", Kind.Unit.NANOS, Kind.Shape.INTERVAL, "call", "statement", "peer");

  private static final List<ThreadIdentity> THREADS =
      List.of(
          new ThreadIdentity("worker", 21, 701, false),
          new ThreadIdentity("worker", 22, 702, false),
          new ThreadIdentity("worker", 23, ThreadIdentity.NO_ID, true));

  @TempDir Path folder;

  static Stream<Kind> newKinds() {
    List<Kind> kinds = new ArrayList<>();
    for (Kind.Shape shape : Kind.Shape.values()) {
      for (Kind.Unit unit : Kind.Unit.values()) {
        Kind kind = new Kind("off-heap", "a thing", unit, shape, "piece", "peer", "http.route");
        kinds.addAll(List.of(kind.withoutStacks(), kind.atIntervals().madeWith(SQL)));
      }
    }
    return kinds.stream();
  }

  static Stream<Kind> allKinds() {
    return Stream.concat(Kind.BUILT_IN.stream(), newKinds());
  }

  @ParameterizedTest
  @MethodSource("allKinds")
  void pprofAndJfrGiveBackTheKindAndItsLabels(Kind kind) throws IOException {
    Profiles written = recording(kind, WHOLE, "a");
    for (Function<OutputStream, Export> format : formats()) {
      Profiles read = read(save(format, written), LabelQuery.NONE);

      assertThat(read.kinds()).singleElement().usingRecursiveComparison().isEqualTo(kind);
      assertThat(sums(read.of(kind))).hasSize(2).isEqualTo(sums(written.of(kind)));
      assertThat(read.of(kind).sources().get(0))
          .usingRecursiveComparison()
          .comparingOnlyFields("intervalNanos", "walks", "labels", "warnings")
          .isEqualTo(written.of(kind).sources().get(0));
    }
  }

  @ParameterizedTest
  @MethodSource("newKinds")
  void jfrGivesBackEachEventOnItsThread(Kind kind) throws IOException {
    Profiles written = recording(kind, WHOLE, "a");
    Profiles read = read(save(JfrWriter::new, written), LabelQuery.NONE);

    assertThat(TimedAmount.all(read.timeline().of(read.of(kind))))
        .containsExactlyElementsOf(TimedAmount.all(written.timeline().of(written.of(kind))));
    assertThat(read.timeline().lanes())
        .map(it -> new ThreadIdentity(it.thread(), it.javaId(), it.kernelId(), it.virtual()))
        .isEqualTo(THREADS);
  }

  @Test
  void spansAreFoundAgainAndSurviveAnotherConversion() throws IOException {
    for (Kind kind : List.of(Kind.CPU, Kind.LOCKS, SQL)) {
      for (Function<OutputStream, Export> format : formats()) {
        Path first = save(format, recording(kind, WHOLE, "a"));
        Profiles untimed = new Profiles(null, WHOLE);
        ProfileFiles.readInto(untimed, first);
        for (Path file : List.of(first, save(PprofWriter::new, untimed))) {
          for (String key : List.of(Span.SPAN, "span_id")) {
            Profile kept = read(file, where(key, "0000000000000003")).of(kind);

            assertThat(sums(kept).values()).containsExactly(3 * INTERVAL);
            // It has 3 of the 21 intervals.
            assertThat(kept.sources().get(0).walks()).isEqualTo(6);
          }
        }
      }
    }
  }

  @Test
  void aQueryTellsApartTheRecordingsOfOneFile() throws IOException {
    for (Function<OutputStream, Export> format : formats()) {
      Path file =
          save(
              format,
              recording(SQL, WHOLE, "a"),
              recording(SQL, WHOLE, "b"),
              recording(SQL, WHOLE, ""));
      for (String zone : List.of("a", "b", "")) {
        Profiles kept = read(file, where("zone", zone));

        assertThat(kept.of(SQL).sources().get(0).samples()).isEqualTo(6);
        assertThat(kept.of(SQL).sources().get(0).labels()).isEmpty();
        assertThat(kept.seenLabels().valuesOf("zone")).containsExactly("a", "b");
      }
    }
  }

  @Test
  void pprofKeepsNumbersUnitsAndRepeatedKeys() throws IOException {
    LabelSet labels =
        LabelSet.of(
            List.of(
                new Label("tag", "z"),
                new Label("tag", "a/b.C$$Lambda$7/0x0000000800c01234"),
                new Label("tag", "-7", ""),
                new Label("thread", "0", "id"),
                new Label("bytes", "4096", "bytes")));
    Import file = new Import(new Profiles(null, WHOLE), "a");
    int stack = file.profiles.stacks().add(List.of(Frame.thread("t")));
    file.add(new Sample(SQL, Sample.NO_TIME, ThreadIdentity.named("t"), stack, labels, 1, 0));
    file.finish();

    assertThat(read(save(PprofWriter::new, file.profiles), WHOLE).of(SQL).labels(0))
        .isEqualTo(labels);
  }

  @Test
  void collapsedStacksHaveARootForTheValueAndGiveItBack() throws IOException {
    Profiles written = recording(SQL, new LabelQuery(Map.of(), "statement", false), "a");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CollapsedWriter.write(written.of(SQL), out);
    Profiles read = new Profiles(null, where("statement", "own1"));
    ProfileFiles.readInto(read, Files.write(folder.resolve("text"), out.toByteArray()), SQL);

    assertThat(out.toString(UTF_8).lines())
        .containsExactly("{statement=own1};a.B.run 18000000", "{statement=own0};a.B.run 24000000");
    assertThat(sums(read.of(SQL)))
        .isEqualTo(Map.of(Profile.UNKNOWN_THREAD + " statement=own1 a.B.run", 18_000_000L));
  }

  @Test
  void aQueryWorksOnHprofText() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ProfileExport.write(recording(Kind.ALLOC, WHOLE, "a").of(Kind.ALLOC), out);
    Profile kept =
        read(Files.write(folder.resolve("text"), out.toByteArray()), where("class", "own1"))
            .of(Kind.ALLOC);

    assertThat(sums(kept)).isEqualTo(Map.of("worker class=own1 a.B.run", 9 * INTERVAL));
    assertThat(kept.sources().get(0).samples()).isEqualTo(3);
  }

  @Test
  void whatAFormatCannotHoldIsSaid() throws IOException {
    Profiles written = recording(SQL, WHOLE, "a");
    written.of(SQL).add(written.of(SQL).stack(0), 0, 1, 5);
    Export perfetto = new PerfettoWriter(OutputStream.nullOutputStream());
    perfetto.add(written, written.kinds());

    assertThat(perfetto.warnings()).singleElement().asString().contains("query", "left out");
    assertThatThrownBy(() -> ProfileExport.write(written.of(SQL), OutputStream.nullOutputStream()))
        .hasMessageContaining("no table for query");
  }

  @Test
  void manyVirtualThreadsShareATrackInPerfetto() throws IOException {
    Import file = new Import(new Profiles(new Timeline()), "a");
    int stack = file.profiles.stacks().add(List.of(Frame.thread("t")));
    for (int id = 1; id <= 5000; id++) {
      ThreadIdentity thread = new ThreadIdentity("t", id, ThreadIdentity.NO_ID, true);
      file.add(new Sample(SQL, id * 10L, 25, thread, stack, LabelSet.EMPTY, null, 1, 25));
    }
    file.finish();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new PerfettoWriter(out).add(file.profiles, List.of(SQL));
    int tracks = 0;
    for (Fields packets = new Fields(out.toByteArray()); packets.next(); ) {
      for (Fields packet = packets.message(); packet.next(); ) {
        tracks += packet.field() == TRACK_DESCRIPTOR ? 1 : 0;
      }
    }

    // The process, 1,000 threads with a track each, and one more with three slices at a time.
    assertThat(tracks).isEqualTo(1 + 2 * 1000 + 1 + 3);
    assertThat(out.toString(UTF_8).split("javaThreadId", -1)).hasSize(4001);
  }

  private static List<Function<OutputStream, Export>> formats() {
    return List.of(PprofWriter::new, JfrWriter::new);
  }

  private static LabelQuery where(String key, String value) {
    return new LabelQuery(Map.of(key, Predicate.isEqual(value)), null, false);
  }

  /** Six samples in two rows. The last of a level takes some back. */
  private static Profiles recording(Kind kind, LabelQuery query, String zone) {
    Import file = new Import(new Profiles(new Timeline(), query), "a.bore");
    file.label(zone.isEmpty() ? Map.of() : Map.of("zone", zone));
    Frame frame =
        kind.hasStacks()
            ? new Frame(new Method("a.B", "run", "()V", ""), 3, FrameKind.C2)
            : Frame.thread("worker");
    int stack = file.profiles.stacks().add(List.of(frame));
    for (int number = 1; number <= 6; number++) {
      LabelSet labels =
          number % 2 == 0
              ? LabelSet.EMPTY
                  .with("duration", "long")
                  .with("http.route", "/a")
                  .with("http-route", "é")
              : LabelSet.EMPTY;
      boolean isLevel = kind.shape() == Kind.Shape.LEVEL;
      long sign = isLevel && number == 6 ? -1 : 1;
      file.add(
          new Sample(
              kind,
              START + number * 1000L,
              isLevel ? 0 : number * 10L,
              THREADS.get((number - 1) % 3),
              stack,
              labels.with(kind.labelKey(), "own" + number % 2),
              number == 1 ? null : new Span(-1, 2, number),
              sign,
              sign * (sign < 0 ? 1 : number) * INTERVAL));
    }
    file.part(kind).walks = 42;
    file.part(kind).intervalNanos = kind.hasInterval() ? INTERVAL : 0;
    file.start = Instant.EPOCH.plusNanos(START);
    file.durationNanos = 1_000_000;
    file.finish();
    return file.profiles;
  }

  private Path save(Function<OutputStream, Export> format, Profiles... recordings)
      throws IOException {
    Path file = Files.createTempFile(folder, "", "");
    try (OutputStream out = Files.newOutputStream(file)) {
      Export export = format.apply(out);
      for (Profiles recording : recordings) {
        export.add(recording, recording.kinds());
      }
      export.finish();
    }
    return file;
  }

  private static Profiles read(Path file, LabelQuery query) {
    Profiles profiles = new Profiles(new Timeline(), query);
    ProfileFiles.readInto(profiles, file);
    return profiles;
  }

  private static Map<String, Long> sums(Profile profile) {
    Map<String, Long> sums = new TreeMap<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      String leaf = profile.stacks().leaf(profile.stack(row)).method().qualifiedName();
      sums.merge(
          profile.thread(row) + " " + profile.labels(row) + " " + leaf,
          profile.value(row),
          Long::sum);
    }
    return sums;
  }
}
