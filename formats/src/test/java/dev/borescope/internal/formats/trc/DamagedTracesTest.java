package dev.borescope.internal.formats.trc;

import static dev.borescope.internal.formats.trc.Traces.notesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.codecs.trc.Catalogue;
import dev.borescope.internal.codecs.trc.Catalogues;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.codecs.trc.TrcWriter;
import dev.borescope.internal.formats.trace.CatalogueFiles;
import dev.borescope.internal.formats.trace.FormatOptions;
import dev.borescope.internal.formats.trace.TrcHistory;
import dev.borescope.internal.formats.trc.Traces.Note;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.history.History;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedTracesTest {
  private static final List<Note> NOTES =
      IntStream.range(0, 80)
          .mapToObj(i -> new Note(1, i, i, "x".repeat(i % 20 == 0 ? 1500 : i)))
          .toList();

  @TempDir Path folder;
  private Path trace;
  private byte[] whole;

  @BeforeEach
  void write() throws IOException {
    trace = TrcWriterTest.write(folder.resolve("x.trc"), TrcWriter.NO_LIMIT, 1, NOTES);
    whole = Files.readAllBytes(trace);
  }

  @Test
  void aFileThatIsCutOffGivesWhatItHolds() throws IOException {
    int header = whole.length % 1000;
    int before = 0;
    for (int length = header + 1; length < whole.length; length += 37) {
      Files.write(trace, Arrays.copyOf(whole, length));
      List<Note> notes = notesIn(trace);
      assertThat(notes)
          .hasSizeGreaterThanOrEqualTo(before)
          .isEqualTo(NOTES.subList(0, notes.size()));
      before = notes.size();
      try (TrcFile file = TrcFile.open(trace)) {
        assertThat(file.warnings()).hasSize(length % 1000 == header ? 0 : 1);
      }
    }
    assertThat(before).isGreaterThan(70);
    Files.write(trace, Arrays.copyOf(whole, header - 1));
    assertThatThrownBy(() -> TrcFile.open(trace)).hasMessageContaining("cut off inside its header");
  }

  @Test
  void theHistoryOfAFileThatIsCutOffIsNotComplete() throws IOException {
    for (int lost = 0; lost < 2; lost++) {
      History history = new History(0, null);
      TrcHistory.feed(Files.write(trace, Arrays.copyOf(whole, whole.length - lost)), history);
      assertThat(history.source().complete()).isEqualTo(lost == 0);
    }
  }

  @Test
  void aGzipThatIsCutOffBetweenRecordsSaysSo() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed, true)) {
      gzip.write(whole, 0, whole.length - 1000);
      gzip.flush();
      Files.write(trace, packed.toByteArray());
    }

    try (TrcFile file = TrcFile.open(trace)) {
      assertThat(file.warnings()).singleElement().asString().contains("is cut off");
    }
  }

  @Test
  void aSoundGzipIsNotBlamedForAMissingTemporaryFolder() throws IOException {
    try (GZIPOutputStream gzip = new GZIPOutputStream(Files.newOutputStream(trace))) {
      gzip.write(whole);
    }
    String missing = folder.resolve("missing").toString();
    String usual = System.setProperty("java.io.tmpdir", missing);
    try {
      assertThatThrownBy(() -> TrcFile.open(trace))
          .hasMessageContaining("none can be made in " + missing);
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }
  }

  @Test
  void anyDamageGivesTextOrOneMessage() throws IOException {
    Random random = new Random(6);
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
      byte[] bytes = whole.clone();
      for (int i = 0; i < 1 + round % 40; i++) {
        int record = whole.length % 1000 + 1000 * random.nextInt(whole.length / 1000);
        int at =
            switch (round % 3) {
              case 0 -> random.nextInt(bytes.length);
              case 1 -> record + random.nextInt(80);
              default -> random.nextInt(whole.length % 1000);
            };
        bytes[at] = (byte) random.nextInt(random.nextBoolean() ? 256 : 9);
      }
      Files.write(trace, bytes);
      try (TrcFile file = TrcFile.open(trace)) {
        assertThat(Traces.format(file, CatalogueFiles.eventsOf(file), FormatOptions.DEFAULT))
            .contains("Active");
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining("x.trc").hasMessageContaining("; ");
        refused++;
      }
    }
    assertThat(refused).isBetween(100, 600);
  }

  @Test
  void gzipAndWindowsChangeNothing() throws IOException {
    Path catalogue = Catalogues.companionOf(trace);
    String saved = "\uFEFF" + Files.readString(catalogue).replace("\n", " \r\n\r\n");
    Files.delete(catalogue);
    pack(Path.of(catalogue + ".gz"), saved.getBytes(UTF_8));
    assertThat(notesIn(pack(Path.of(trace + ".gz"), whole))).isEqualTo(NOTES);
  }

  @Test
  void theFirstCatalogueWithAComponentWins() throws IOException {
    Path old =
        Files.writeString(
            folder.resolve("a"), "5.0\nshop 0 1 1 N A \"  a\"\nshop 2 1 1 N B \" >\"b\"\"\n");
    Catalogue catalogue = CatalogueFiles.read(List.of(old, Catalogues.companionOf(trace)));
    assertThat(catalogue.find("shop", 1).flaggedText()).isEqualTo(" >\"b\"");
    assertThat(catalogue.find("shop", 3)).isNull();

    Files.writeString(old, "5.1\nshop.0 0 1 1 N A \"  a\"\nshop.1 0 1\n");
    assertThatThrownBy(() -> CatalogueFiles.read(List.of(old))).hasMessageContaining("line 3");
    assertThatThrownBy(() -> CatalogueFiles.read(List.of(trace)))
        .hasMessageContaining("not a catalogue");
    Files.writeString(old, "");
    assertThatThrownBy(() -> CatalogueFiles.read(List.of(old))).hasMessageContaining("is empty");
  }

  private static Path pack(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(bytes);
    }
    return file;
  }
}
