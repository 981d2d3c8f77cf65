package dev.borescope.internal.formats.pprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.proto.Message;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that other tools could have written, with one value for each sample. */
class PprofReaderTest {
  @Test
  void pyroscopesTwoHalvesOfAllocationAddUpAndOtherTypesAreNamed() throws IOException {
    List<String> types =
        List.of(
            "alloc_in_new_tlab_objects",
            "alloc_in_new_tlab_bytes",
            "alloc_outside_tlab_objects",
            "alloc_outside_tlab_bytes",
            "live");
    Message file =
        new Message()
            .text(Pprof.STRING, "")
            .text(Pprof.STRING, "count")
            .text(Pprof.STRING, "bytes");
    for (String type : types) {
      file.text(Pprof.STRING, type);
      file.message(
          Pprof.SAMPLE_TYPE,
          new Message()
              .number(Pprof.TYPE, 3L + types.indexOf(type))
              .number(Pprof.UNIT, type.endsWith("bytes") ? 2 : 1));
    }
    file.message(Pprof.SAMPLE, new Message().numbers(Pprof.SAMPLE_VALUES, 1, 200, 3, 4000, 5));

    Profiles read = new Profiles();
    PprofReader.readInto(
        read, null, "x", new BufferedInputStream(new ByteArrayInputStream(file.toBytes())));

    Profile allocated = read.of(Kind.ALLOC);
    assertThat(List.of(allocated.count(0), allocated.value(0))).containsExactly(4L, 4200L);
    assertThat(allocated.sources().get(0).warnings())
        .contains("The file's values of live/count are left out.");
  }

  @ParameterizedTest
  @CsvSource({
    "samples, count, 0, 5000, true",
    "cpu, nanoseconds, 10, 500, true",
    "cpu, nanoseconds, 0, 2, false",
    "inuse_space, bytes, 0, 2, false"
  })
  void saysWhetherTheNumberOfStacksIsKnown(
      String type, String unit, long period, long walks, boolean known) throws IOException {
    Message valueType = new Message().number(Pprof.TYPE, 1).number(Pprof.UNIT, 2);
    Message file = new Message().message(Pprof.SAMPLE_TYPE, valueType);
    file.message(Pprof.PERIOD_TYPE, valueType).number(Pprof.PERIOD, period);
    for (long value : new long[] {4000, 1000, 0}) {
      file.message(Pprof.SAMPLE, new Message().numbers(Pprof.SAMPLE_VALUES, value));
    }
    for (String text : List.of("", type, unit)) {
      file.text(Pprof.STRING, text);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    file.writeTo(bytes);

    Profiles read = new Profiles();
    PprofReader.readInto(
        read, null, "x", new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray())));

    Source source = read.of(read.kinds().get(0)).sources().get(0);
    assertThat(source.walks()).isEqualTo(walks);
    assertThat(source.knowsWalks()).isEqualTo(known);
  }
}
