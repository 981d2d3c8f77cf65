package dev.borescope.internal.options.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class J9CatalogueTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          j9mm.395 | gc.6
          J9MM.394-395 | gc.6 gc.7
          j9jcl.335-338 | native.3 native.4 native.7 native.8
          j9vm.122-123 | native.9
          tpnid{j9vm.361} | thread.17
          j9bcu{entry} | class.0
          j9jcl{level1} | thread.4 thread.5 thread.6 thread.7 native.8
          j9jvmti.264-265 | jvmti.1
          j9jvmti{exit} | jvmti.0 jvmti.1
          j9vm{exvmaccess} | thread.17
          all{exvmaccess} | thread.17
          omrport{mem} | native.3 native.4 native.5 native.6
          j9prt{force} | io.8 io.9 io.10
          j9mm{allocate} | gc.6 gc.7
          j9jit{perfmon} | jit.0 jit.3
          j9prt{j9sl} | native.0 native.1
          j9vm{verboseclass} | class.0
          j9decomp | jit.1 jit.3
          """)
  void selectsByJ9sNumbersTypesLevelsAndGroups(String spec, String ids) {
    assertThat(printed(spec)).containsExactly(ids.split(" "));
    assertThat(TraceOptions.parse("print=" + spec).warnings()).isEmpty();
  }

  @Test
  void eachRowIsSelectedByItsOwnNumber() {
    for (J9Catalogue.Row row : J9Catalogue.rows()) {
      assertThat(printed(row.id())).as(row.id()).contains(row.counterpart().id());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          print=j9mm.400 | 'j9mm.400' has no counterpart on HotSpot; the nearest that has one is j9mm.395
          print=j9jit.93-95 | Of 'j9jit.93-95', HotSpot has a counterpart only for j9jit.93.
          print=j9shr.5 | 'j9shr.5' has no counterpart
          print=j9trc | 'j9trc' selects nothing
          print=j9mm{entry} | 'j9mm{entry}' selects nothing
          print=j9mm{compact} | 'j9mm{compact}' selects nothing
          print=jit{entry} | 'jit{entry}' selects nothing
          print=mt{compiledMethods} | compiled code fires mt{bytecodeMethods} too
          print=mt.1 | compiled code fires mt{bytecodeMethods} too
          print=all{compiledMethods} | compiled code fires mt{bytecodeMethods} too
          print=mt{level1} | selects nothing on HotSpot; 'borescope tracepoints' lists
          print=mt.40 | selects nothing on HotSpot; 'borescope tracepoints' lists
          fatalassert | 'fatalassert' is for a part of J9 that HotSpot lacks
          trigger=tpnid{j9mm.395,snap} | acts only while its tracepoints have a destination
          trigger=tpnid{j9mm.3,snap} | the nearest that has one is j9mm.51
          """)
  void whatWillDoNothingGetsAWarning(String text, String warning) {
    assertThat(TraceOptions.parse(text).warnings()).singleElement().asString().contains(warning);
    assertThat(TraceOptions.parse(TraceOptions.expand(text)).warnings()).hasSize(1);
    assertThat(TraceOptions.parse(text).plus("what").warnings()).isEmpty();
  }

  @Test
  void excludingWhatDoesNotExistIsQuiet() {
    String text =
        "print=j9mm,print=!{j9mm.20-30,j9vrb,j9trc{entry},j9mm{compact},mt.40},none=j9shr.7";
    assertThat(TraceOptions.parse(text).warnings()).isEmpty();
    assertThat(printed("j9mm,print=!j9mm.20-30")).isEqualTo(printed("j9mm"));
    assertThat(printed("j9mm,print=!j9mm.395")).contains("gc.7").doesNotContain("gc.6");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"maximal", "minimal", "count", "print", "iprint", "external", "exception"})
  void aBareDestinationTakesEverything(String keyword) {
    TraceOptions options = TraceOptions.parse("none," + keyword);
    assertThat(Tracepoints.all())
        .allMatch(point -> options.routesOf(point) == Route.named(keyword));
  }

  @Test
  void largeBuffersGrowTheBox(@TempDir Path directory) throws IOException {
    assertThat(TraceOptions.parse("buffers=2m").boxBytes()).isEqualTo(128 << 20);
    assertThat(TraceOptions.parse("buffers=16m").boxBytes()).isEqualTo(TraceOptions.MAX_BOX_BYTES);
    assertThat(TraceOptions.parse("buffers=2m,blackbox=64m").boxBytes()).isEqualTo(64 << 20);

    Path file =
        Files.writeString(directory.resolve("p"), "maximal=j9shr\r\nbuffers=128k,nodynamic\r\n");
    TraceOptions options = TraceOptions.parse(TraceOptions.expand("properties=" + file));
    assertThat(options.blockBytes()).isEqualTo(128 << 10);
    assertThat(options.boxBytes()).isEqualTo(16 << 20);
    assertThat(options.isDynamic()).isFalse();
  }

  private static List<String> printed(String spec) {
    TraceOptions options = TraceOptions.parse("print=" + spec);
    return Tracepoints.all().stream()
        .filter(point -> (options.routesOf(point) & Route.PRINT) != 0)
        .map(Declaration::id)
        .toList();
  }
}
