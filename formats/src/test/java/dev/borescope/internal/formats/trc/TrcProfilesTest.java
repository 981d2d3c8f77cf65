package dev.borescope.internal.formats.trc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.borescope.internal.formats.ReadProfiles;
import dev.borescope.internal.formats.SharedSamples;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.timing.CallTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrcProfilesTest {
  private static final Tracepoint IN =
      Tracepoint.of("mt", 3, TracepointType.ENTRY, 5, "%.*s.%.*s%.*s");
  private static final Tracepoint OUT =
      Tracepoint.of("mt", 9, TracepointType.EXIT, 5, "%.*s.%.*s%.*s");

  @Test
  void entriesAndExitsBecomeTimesWithNoCatalogue(@TempDir Path folder) throws IOException {
    Path trace = folder.resolve("x.trc");
    try (TrcWriter writer =
        TrcWriter.toFile(trace.toString(), Traces.HEADER, TrcWriter.NO_LIMIT, 1)) {
      writer.selectThread(1, "main");
      writer.write(OUT, 5, method("earlier"));
      writer.write(IN, 10, method("run"));
      writer.write(IN, 20, method("fib"));
      writer.write(IN, 30, method("fib"));
      writer.write(OUT, 35, method("fib"));
      writer.write(OUT, 50, method("fib"));
      writer.write(Traces.NOTE, 100, new Arguments());
    }
    Files.delete(Catalogues.companionOf(trace));

    ReadProfiles read = ReadProfiles.of(trace);
    assertThat(read.rows(Kind.TIME))
        .containsOnly(
            entry("main||a.B.run", 60L),
            entry("main||a.B.run;a.B.fib", 25L),
            entry("main||a.B.run;a.B.fib;a.B.fib", 5L));
    CallTimes fib = read.profiles().timings().methods().get(new Method("a.B", "fib", "()V", ""));
    assertThat(new long[] {fib.calls(), fib.total(), fib.sum(), fib.max()})
        .containsExactly(2, 30, 35, 30);
    assertThat(read.warnings(Kind.TIME)).singleElement().asString().contains("start of some calls");
  }

  @Test
  void readsOpenJ9sOwnFiles() {
    Path samples = SharedSamples.folder("trace");
    assertThat(ReadProfiles.of(samples.resolve("mt32.trc")).self(Kind.CALLS, "Shop.order"))
        .isEqualTo(61);
    assertThat(ReadProfiles.of(samples.resolve("snap32.trc")).total(Kind.CALLS)).isEqualTo(270);
  }

  private static Arguments method(String name) {
    return new Arguments().text("a/B").text(name).text("()V");
  }
}
