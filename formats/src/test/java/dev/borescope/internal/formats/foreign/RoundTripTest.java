package dev.borescope.internal.formats.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.formats.ReadProfiles;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.formats.perfetto.PerfettoWriter;
import dev.borescope.internal.formats.pprof.PprofWriter;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Seeded profiles with awkward names, and no times, through pprof and JFR and back. */
class RoundTripTest {
  private static final long INTERVAL = 3_000_000;
  private static final List<String> NAMES =
      List.of("run", "<init>", "lambda$a$0", "a b;c", "é\n☃", "x".repeat(300));
  private static final List<String> CLASSES =
      List.of("byte[]", "a.B$C[][]", "B", "java.util.concurrent.locks.ReentrantLock");

  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("dev.borescope.internal.model.Kind#BUILT_IN")
  void pprofKeepsEveryFrameWhole(Kind kind) throws IOException {
    Profiles written = random(kind, 200);
    Profiles read = read(bytes(PprofWriter::new, written)).profiles();

    assertSame(read, written, kind);
    assertThat(read.stacks().frames())
        .containsExactlyInAnyOrderElementsOf(written.stacks().frames());
    assertThat(read.of(kind).sources().get(0).samples())
        .isEqualTo(written.of(kind).sources().get(0).samples());
  }

  @ParameterizedTest
  @FieldSource("dev.borescope.internal.model.Kind#BUILT_IN")
  void jfrKeepsNamesLinesAndAmounts(Kind kind) throws IOException {
    Profiles written = random(kind, 200);
    assertSame(read(bytes(JfrWriter::new, written)).profiles(), written, kind);
  }

  @Test
  void aCutOffPprofFileIsNeverTakenAsWhole() throws IOException {
    byte[] whole = bytes(PprofWriter::new, random(Kind.CPU, 60));
    long total = read(whole).total(Kind.CPU);
    long most = 0;
    for (int length = 20; length < whole.length - 10; length += 7) {
      try {
        ReadProfiles part = read(Arrays.copyOf(whole, length));
        assertThat(part.warnings(Kind.CPU)).anyMatch(warning -> warning.contains("cut off"));
        most = Math.max(most, part.total(Kind.CPU));
      } catch (BadInputException e) {
        assertThat(most).as(e.getMessage()).isZero();
      }
    }
    assertThat(most).isBetween(total / 2, total);
  }

  @Test
  void pprofNeedNotBeGzipped() throws IOException {
    Profiles written = random(Kind.WALL, 5);
    byte[] plain =
        new GZIPInputStream(new ByteArrayInputStream(bytes(PprofWriter::new, written)))
            .readAllBytes();
    assertSame(read(plain).profiles(), written, Kind.WALL);
  }

  @Test
  void perfettoRefusesAProfileWithoutTimes() throws IOException {
    Export export = new PerfettoWriter(OutputStream.nullOutputStream());
    assertThatThrownBy(() -> export.add(random(Kind.CPU, 5), List.of(Kind.CPU)))
        .hasMessageContaining("does not say when");
  }

  private static void assertSame(Profiles read, Profiles written, Kind kind) {
    assertThat(read.kinds()).containsExactly(kind);
    assertThat(new ReadProfiles(read).rows(kind)).isEqualTo(new ReadProfiles(written).rows(kind));
    assertThat(read.of(kind).sources().get(0))
        .usingRecursiveComparison()
        .ignoringFields("name", "pid", "jvm", "samples")
        .isEqualTo(written.of(kind).sources().get(0));
  }

  private static byte[] bytes(Function<OutputStream, Export> format, Profiles profiles)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Export export = format.apply(out);
    export.add(profiles, profiles.kinds());
    export.finish();
    return out.toByteArray();
  }

  private ReadProfiles read(byte[] bytes) throws IOException {
    return ReadProfiles.of(Files.write(folder.resolve("any name"), bytes));
  }

  private static Profiles random(Kind kind, int rows) {
    Random random = new Random(Kind.BUILT_IN.indexOf(kind));
    Profiles profiles = new Profiles(new Timeline());
    Profile profile = profiles.of(kind);
    long samples = 0;
    for (int row = 0; row < rows; row++) {
      String thread = pick(NAMES, random);
      String label =
          switch (kind.id()) {
            case "wall" -> pick(List.of("running", "parked", "dozing"), random);
            case "alloc", "live", "locks", "holders" -> pick(CLASSES, random);
            default -> "";
          };
      long count = 1 + random.nextLong(9);
      long value =
          kind.hasInterval()
              ? count * INTERVAL
              : 1 + (random.nextLong() >>> (24 + random.nextInt(40)));
      profile.add(
          profiles
              .stacks()
              .add(kind.hasStacks() ? stack(thread, random) : List.of(Frame.thread(thread))),
          profile.addGroup(thread, label),
          count,
          value);
      samples += count;
    }
    profile.addSource(
        new Source(
            "a.bore",
            7,
            "my app.jar",
            "VM 17",
            Instant.parse("2026-01-02T03:04:05.006Z"),
            9_000_000_000L,
            kind.hasInterval() ? INTERVAL : 0,
            true,
            samples,
            77,
            0,
            0,
            0,
            true,
            List.of("Mind this."),
            Map.of("zone", "a=b")));
    return profiles;
  }

  private static List<Frame> stack(String thread, Random random) {
    Frame function =
        new Frame(
            new Method("", "G1::scan<int>", "", "libjvm.so"), Frame.NO_LINE, FrameKind.NATIVE);
    if (random.nextInt(5) == 0) {
      return List.of(Frame.thread(thread), random.nextBoolean() ? Frame.MISSED : function);
    }
    List<Frame> frames =
        new ArrayList<>(random.nextBoolean() ? List.of() : List.of(Frame.broken("too deep")));
    for (int depth = random.nextInt(6); depth >= 0; depth--) {
      Method method =
          new Method(
              pick(List.of("a.B", "C$1"), random),
              pick(NAMES, random),
              pick(List.of("", "(I)V"), random),
              "B.java");
      frames.add(new Frame(method, random.nextInt(3) * 200, FrameKind.of(random.nextInt(6))));
    }
    return frames;
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
