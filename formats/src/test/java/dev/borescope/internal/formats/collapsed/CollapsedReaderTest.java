package dev.borescope.internal.formats.collapsed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.ReadProfiles;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.recording.filter.Filter;
import dev.borescope.internal.recording.filter.FilteredCopy;
import dev.borescope.internal.recording.filter.Period;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollapsedReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("dev.borescope.internal.model.Kind#BUILT_IN")
  void whatWeWriteIsReadBack(Kind kind) throws IOException {
    String text =
        """
        a.B.main;a.B$C.<init>;libc.so.6 7
        [GC Thread#0];G1::scan(int, long) 2
        [main];[not sampled] 3
        [broken: too deep];a.B.main 1
        """;
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, file(text), kind);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CollapsedWriter.write(profiles.of(kind), out);
    assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo(text);
  }

  @Test
  void takesAsyncProfilersNamesAndACutEnd() throws IOException {
    ReadProfiles read =
        ReadProfiles.of(
            file(
                "\uFEFF[main tid=12];a/B.main_[0];a/B.add_[i];sys_read_[k] 2\r\n\r\na/B.main;a/B.a"));
    assertThat(read.rows(Kind.CPU))
        .containsOnly(entry("main||a.B.main;a.B.add;sys_read", 20_000_000L));
    assertThat(read.warnings(Kind.CPU)).anyMatch(warning -> warning.contains("cut off"));
  }

  @Test
  void onlySamplesSayHowManyStacksWereTaken() throws IOException {
    Path file = file("a.B.c 900\na.B.d 100\n");
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, file, Kind.CPU);
    ProfileFiles.readInto(profiles, file, Kind.ALLOC);
    Filter filter = new Filter(List.of(), null, null, List.of("B.c"), List.of(), List.of(), null);
    Profiles kept = new Profiles();
    new FilteredCopy(filter, Period.of(profiles), profiles, kept).run();

    assertThat(kept.of(Kind.CPU).sources())
        .extracting(Source::walks, Source::knowsWalks)
        .containsExactly(tuple(900L, true));
    assertThat(kept.of(Kind.ALLOC).sources())
        .extracting(Source::walks, Source::knowsWalks)
        .containsExactly(tuple(1L, false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# run 2024\na.B.m;a.B.f 1200\n# end 5\na.B.m;a.B.g 30\n",
        "Profile of build 2024\n\na.B.m;a.B.f 1200\na.B.m;a.B.g 30\n",
        "\uFEFFa.B.m;a.B.f 1200\n\uFEFFa.B.m;a.B.g 30\n",
        "a.B.m;a.B.f 1200.0\na.B.m;a.B.g 27.5\na.B.m;a.B.g 2.5\n",
        "a.B.m;a.B.f 1.200\na.B.m;a.B.g 27,5\na.B.m;a.B.g 2,500\n",
        "a.B.m;a.B.f 1,200.00\na.B.m;a.B.g 3e1\n",
        "\"a.B.m;a.B.f 1200\"\n;;\n  a.B.m; a.B.g;\t30;;\n"
      })
  void howPeopleSaveThemMakesNoDifference(String text) throws IOException {
    ReadProfiles read = ReadProfiles.of(file(text));

    assertThat(read.rows(Kind.CPU))
        .containsOnly(
            entry("(not recorded)||a.B.m;a.B.f", 12_000_000_000L),
            entry("(not recorded)||a.B.m;a.B.g", 300_000_000L));
    assertThat(read.profiles().of(Kind.CPU).sources().get(0).samples()).isEqualTo(1230);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a 1/b/c 2                                       | line 2 of .* does not end in a number.*
          a 99999999999999999                             | line 1 of .* too large.*
          a 1/b 1.2.3                                     | line 2 of .* not a number.*
          a;b 7/a;c 1,200                                 | line 2 of .* a fraction or thousands.*
          a;b 30 10/a;c 10 50                             | .* two counts on each line.*
          a.B.m;a.B.f 7/a.B.m;a.B.g 1 200                 | line 2 of .* two counts.*
          Server started on port 8080/Connected clients 12 | .* is not a .*
          """)
  void whatIsWrongIsNamed(String lines, String message) {
    assertThatThrownBy(() -> ReadProfiles.of(file(lines.replace('/', '\n'))))
        .hasMessageMatching(message);
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("latin"), "a.B.m 1\na.Käse.m 2\n", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> ReadProfiles.of(file)).hasMessageMatching("line 2 .* not in UTF-8.*");
  }

  @ParameterizedTest
  @CsvSource({
    "W.burn:4_[j], W.burn, 4, true",
    "a/W.burn:4, a.W.burn, 4, true",
    "a.W.burn(W.java:4), a.W.burn, 4, true",
    "io/netty/Loop:.run_[j], io.netty.Loop.run, 0, true",
    "Lio/netty/Loop:::run, io.netty.Loop.run, 0, true",
    "Loop:::run_[j], Loop.run, 0, true",
    "parse.c:12, parse.c:12, 0, false",
    "G1::scan, G1::scan, 0, false"
  })
  void framesAreKnownByTheirLook(String text, String name, int line, boolean isJava)
      throws IOException {
    Frame frame = ReadProfiles.of(file(text + " 1\n")).profiles().stacks().frames().get(0);

    assertThat(List.of(frame.method().qualifiedName(), frame.line(), frame.kind().isJava()))
        .isEqualTo(List.of(name, line, isJava));
  }

  @Test
  void theUnitIsSaidToBeAssumed() throws IOException {
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, file("a.B.m 400\n"), Kind.ALLOC);

    assertThat(new ReadProfiles(profiles).warnings(Kind.ALLOC))
        .anyMatch(it -> it.contains("taken as bytes"));
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("stacks"), text);
  }
}
