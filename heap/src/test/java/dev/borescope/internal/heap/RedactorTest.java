package dev.borescope.internal.heap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.heap.HeapDump;
import dev.borescope.internal.heap.analysis.Threads;
import dev.borescope.internal.heap.dump.Redactor;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Redacting dumps of unusual forms. */
class RedactorTest {
  private static final Path SAMPLES = Path.of("../../shared/heap/samples");
  private static final String SECRET = "swordfish";

  @TempDir Path directory;

  @Test
  void crossingSegmentsOtherDumpsAndCutRecordsKeepNothing() throws IOException {
    TestDump dump = TestDump.chain().values(3, SECRET.repeat(9).getBytes(ISO_8859_1));
    byte[] whole = dump.bytes("1.0.2", 1 << 20);
    ByteArrayOutputStream twice = new ByteArrayOutputStream();
    twice.write(whole);
    twice.write(whole);
    byte[] cut = Arrays.copyOf(whole, whole.length - 20);
    for (byte[] form :
        new byte[][] {dump.bytes("1.0.2", 31), dump.unsegmented(), twice.toByteArray(), cut}) {
      Path file = Files.write(Files.createTempFile(directory, "dump", ""), form);
      Path redacted = redact(file);
      assertThat(Files.readString(file, ISO_8859_1)).contains(SECRET);
      assertThat(Files.readString(redacted, ISO_8859_1)).doesNotContain(SECRET);
      assertSameGraph(file, redacted);
      assertThat(HeapDump.open(redacted).warnings()).hasSize(Arrays.equals(form, cut) ? 2 : 1);
      assertThatThrownBy(() -> redact(redacted)).hasMessageContaining("redacted already");
    }
  }

  @Test
  void otherPeoplesDumpsKeepTheirGraphsAndThreads() throws IOException {
    assumeTrue(Files.isDirectory(SAMPLES), "there is no " + SAMPLES);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(SAMPLES, "*.gz")) {
      for (Path file : files) {
        assertSameGraph(file, redact(file));
      }
    }
  }

  private void assertSameGraph(Path original, Path redacted) {
    Heap before = opening(original).open();
    Heap after = opening(redacted).open();
    assertThat(after.facts).isEqualTo(before.facts);
    assertThat(after.histogram.cells()).isEqualTo(before.histogram.cells());
    assertThat(after.outline.timeMillis()).isEqualTo(before.outline.timeMillis());
    // A loader's name is data.
    assertThat(Threads.of(after, 100).toString())
        .isEqualTo(Threads.of(before, 100).toString().replace("name=app,", "name=null,"));
  }

  private Path redact(Path file) throws IOException {
    Path redacted = Files.createTempFile(directory, "redacted", "");
    try (OutputStream out = Files.newOutputStream(redacted)) {
      new Redactor(opening(file).census(), Progress.NONE).writeTo(out);
    }
    return redacted;
  }

  private OpenOptions opening(Path file) {
    return new OpenOptions(file, 1, directory, Progress.NONE);
  }
}
