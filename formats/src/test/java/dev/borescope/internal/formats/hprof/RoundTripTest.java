package dev.borescope.internal.formats.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.borescope.internal.formats.ReadProfiles;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A profile that is written as HPROF text and read again. */
class RoundTripTest {
  private static final long INTERVAL = 2_500_000;
  private static final List<String> THREADS = List.of("main", "a \"b\", c", "Borescope é");
  private static final List<String> CLASSES = List.of("a.B", "WAITER", "a.B$C", "é.Ü", "TRACE");
  private static final List<String> METHODS = List.of("<init>", "run", "lambda$x$0", "main");

  @Provide
  Arbitrary<Kind> kinds() {
    return Arbitraries.of(
        Kind.CPU,
        Kind.WALL,
        Kind.ALLOC,
        Kind.LOCKS,
        Kind.TIME,
        Kind.CALLS,
        Kind.LIVE,
        Kind.HOLDERS);
  }

  @Property(tries = 200, seed = "5")
  void everyRowComesBack(@ForAll("kinds") Kind kind, @ForAll long seed) throws IOException {
    Profile profile = random(kind, new Random(seed));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    ProfileExport.write(profile, text);
    Profiles profiles = new Profiles();
    HprofReader.readInto(
        profiles, "x", new BufferedInputStream(new ByteArrayInputStream(text.toByteArray())));

    ReadProfiles written = new ReadProfiles(profile.family());
    ReadProfiles read = new ReadProfiles(profiles);
    Map<String, Long> rows = read.rows(kind);
    // Times are written as shares, to a hundredth of a percent, of a total in milliseconds.
    boolean asShares = kind.unit() == Kind.Unit.NANOS && !kind.hasInterval();
    long tolerance = asShares ? written.total(kind) / 5000 + 1_000_000 : 0;
    assertThat(rows.keySet()).isEqualTo(written.rows(kind).keySet());
    written
        .rows(kind)
        .forEach(
            (row, value) -> assertThat(rows.get(row)).as(row).isCloseTo(value, within(tolerance)));
    assertThat(read.warnings(kind)).isSubsetOf(Source.UNKNOWN_WALKS);
  }

  private static Profile random(Kind kind, Random random) {
    Profile profile = new Profiles().of(kind);
    boolean labelled = kind.isMadeWith(Kind.ALLOC) || kind.isMadeWith(Kind.LOCKS);
    for (int row = random.nextInt(20); row >= 0; row--) {
      long count = 1L + random.nextInt(1000);
      long value = Kind.CALLS.equals(kind) ? count : count * INTERVAL;
      int stack = profile.stacks().add(stack(random));
      String thread = pick(THREADS, random);
      String label = labelled ? pick(CLASSES, random) + "[]" : "";
      profile.add(stack, profile.addGroup(thread, label), count, value);
    }
    long interval = kind.hasInterval() ? INTERVAL : 0;
    profile.addSource(
        new Source("x", 1, "", "", Instant.EPOCH, 0, interval, false, 1, 1, 0, 0, true, List.of()));
    return profile;
  }

  private static List<Frame> stack(Random random) {
    List<Frame> frames = new ArrayList<>();
    switch (random.nextInt(8)) {
      case 0 -> frames.add(Frame.broken("too deep"));
      case 1 -> {
        return List.of(Frame.thread("GC Thread#0"), Frame.MISSED);
      }
      default -> {}
    }
    for (int depth = random.nextInt(6); depth >= 0; depth--) {
      Method method = new Method(pick(CLASSES, random), pick(METHODS, random), "()V", "B.java");
      frames.add(new Frame(method, random.nextInt(3), FrameKind.C2));
    }
    if (random.nextBoolean()) {
      frames.add(new Frame(new Method("", "memcpy", "", "libc.so.6"), 0, FrameKind.NATIVE));
    }
    return frames;
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
