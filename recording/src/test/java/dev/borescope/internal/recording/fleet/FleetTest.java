package dev.borescope.internal.recording.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.options.Placeholders;
import dev.borescope.internal.options.Rotation;
import dev.borescope.internal.recording.FileHeader;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoreRecords;
import dev.borescope.internal.recording.bore.BoreSplitter;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.box.Box;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetTest {
  private static final long CAP = 1_000_000;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "logs/a-%p.bore, logs/a-7-20260102-030405.bore",
    "%t_%p.bore, 20260102-030405_7.bore",
    "a.b/c, a.b/c-20260102-030405",
    "5%x(\\E.bore, 5%x(\\E-20260102-030405.bore"
  })
  void namesAreFilledAndRecognised(String typed, String expected) {
    FileNames names = new FileNames(Placeholders.mark(typed), true);
    String name = expected.substring(expected.indexOf('/') + 1);

    assertThat(names.at(7, Instant.parse("2026-01-02T03:04:05Z").toEpochMilli()))
        .isEqualTo(expected);
    assertThat(name).matches(names.pattern());
    assertThat(FileNames.alternative(name, 7, 2)).matches(names.pattern());
    assertThat(name + ".gz").doesNotMatch(names.pattern());
    assertThat("old-" + name).doesNotMatch(names.pattern());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"500MB|500000000", "2g|2000000000", "1,5 MiB|1572864"})
  void sizesAreReadAsTyped(String text, long bytes) {
    assertThat(Rotation.parseSize(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"500", "MB", "10kB", "1,500MB", "-1GB"})
  void otherSizesAreRefused(String text) {
    assertThatThrownBy(() -> Rotation.parseSize(text)).hasMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "=a", "a=", "a b=c", "thread=x"})
  void wrongLabelsAreRefused(String text) {
    assertThatThrownBy(() -> Labels.add(text, new HashMap<>()))
        .isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/a-%p.bore", "/%p-dev-box.bore"})
  void aSeriesNeverPassesItsCapAndSparesAnotherJvmsOpenFile(String output) throws IOException {
    FileNames names = new FileNames(Placeholders.mark(directory + output), true);
    Path box = writeBox(Path.of(names.ofBox(2, 0)), 2);
    Path open = Path.of(names.at(2, 0));
    try (OutputStream out = Files.newOutputStream(open)) {
      cappedWriter(out).flush();
    }
    DiskCap cap = new DiskCap(names, CAP);
    Rotation rotation = new Rotation(0, CAP);
    for (int second = 0; second < 20; second++) {
      Path file = Path.of(names.at(1, 1000L * second));
      try (OutputStream out = Files.newOutputStream(file)) {
        BoreWriter writer = cappedWriter(out);
        while (!rotation.isDue(Long.MAX_VALUE, writer.bytesWritten())) {
          cap.makeRoom(file, 10_100);
          writer.note("x".repeat(10_000));
          writer.flush();
          assertThat(bytesOnDisk()).isLessThanOrEqualTo(CAP);
        }
        writer.end();
      }
    }
    assertThat(bytesOnDisk()).isGreaterThan(CAP / 2);
    assertThat(List.of(open, box, Path.of(names.at(1, 18_000)))).allMatch(Files::exists);
  }

  @Test
  void eachHostFindsItsOwnBoxThoughTheyShareAPid() throws IOException {
    List<String> hosts = List.of("web1", "web2", "web3");
    for (String host : hosts) {
      writeBox(directory.resolve(host + "-1-20260102-030405-box.bore"), 1);
    }
    for (String host : hosts) {
      assertThat(BoxFile.beside(writeOfPidOne(host + "-1-20260102-031405.bore")))
          .contains(directory.resolve(host + "-1-20260102-030405-box.bore"));
    }
  }

  @Test
  void aDamagedBoxIsPassedOver() throws IOException {
    Path other = writeBox(directory.resolve("b-20260102-030405-box.bore"), 2);
    byte[] bytes = Files.readAllBytes(other);
    bytes[Box.HEADER_WORDS * Long.BYTES] ^= 1;
    Files.write(other, bytes);
    Path recording = writeOfPidOne("renamed.bore");

    assertThat(BoxFile.beside(recording)).isEmpty();
    Path own = writeBox(directory.resolve("a-20260102-030405-box.bore"), 1);
    assertThat(BoxFile.beside(recording)).contains(own);
  }

  private Path writeOfPidOne(String name) throws IOException {
    try (OutputStream out = Files.newOutputStream(directory.resolve(name))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.PID, "1");
      writer.property(Bore.BOX, Bore.BOX_APART);
      writer.end();
    }
    return directory.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 12, 1 << 20})
  void aStreamIsPartedHoweverItArrives(int step) throws IOException {
    List<byte[]> sent = new ArrayList<>();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (int file = 0; file < 3; file++) {
      ByteArrayOutputStream one = new ByteArrayOutputStream();
      BoreWriter writer = cappedWriter(one);
      writer.flush();
      writer.note("x".repeat(100 * file));
      writer.end();
      sent.add(one.toByteArray());
      one.writeTo(stream);
    }
    List<ByteArrayOutputStream> parts = new ArrayList<>();
    BoreSplitter splitter =
        new BoreSplitter() {
          @Override
          protected void beginFile() {
            parts.add(new ByteArrayOutputStream());
          }

          @Override
          protected void append(byte[] bytes, int offset, int length) {
            parts.get(parts.size() - 1).write(bytes, offset, length);
          }
        };
    byte[] bytes = stream.toByteArray();
    for (int at = 0; at < bytes.length; at += step) {
      splitter.write(bytes, at, Math.min(step, bytes.length - at));
    }
    assertThat(parts).map(ByteArrayOutputStream::toByteArray).containsExactlyElementsOf(sent);
  }

  /** That of a JVM which is still running. */
  @Test
  void aBoxFileKeepsEveryLateNameAndOnlyTheLatestCounts() throws IOException {
    Path file = writeBox(directory.resolve("a-box.bore"), 1);
    BoxTail tail = tailOf(file, 1);
    for (int second = 1; second <= 3; second++) {
      tail.add(Box.CLASS, second, "Class" + second);
      tail.add(Box.PROPERTY, 0, Box.COUNTS_SO_FAR + '\0' + second);
      tail.save();
    }

    List<String> read = new ArrayList<>();
    BoreReader.read(
        file,
        new BoreRecords() {
          @Override
          public void traceName(int kind, int id, String text) {
            read.add(text);
          }
        });
    assertThat(read).containsExactly("Class1", "Class2", "Class3", Box.COUNTS_SO_FAR + '\0' + 3);
    assertThat(BoreReader.seemsClosed(file)).isTrue();
    assertThat(BoxFile.isAlone(file)).isTrue();
  }

  private static Path writeBox(Path file, long pid) throws IOException {
    ByteBuffer box = ByteBuffer.allocate(Box.HEADER_WORDS * Long.BYTES);
    box.order(ByteOrder.LITTLE_ENDIAN).put(FileHeader.plain());
    box.putInt(FileHeader.BOX_LENGTH_OFFSET, box.capacity());
    box.putLong(Box.HEARTBEAT * Long.BYTES, System.currentTimeMillis() * 1_000_000);
    tailOf(Files.write(file, box.array()), pid).save();
    return file;
  }

  private static BoxTail tailOf(Path box, long pid) {
    BoxTail.Target target =
        (position, bytes) -> {
          Files.write(box, Arrays.copyOf(Files.readAllBytes(box), (int) position));
          Files.write(box, bytes, StandardOpenOption.APPEND);
        };
    return new BoxTail(target, Box.HEADER_WORDS * Long.BYTES, Map.of(Bore.PID, "" + pid), 0, CAP);
  }

  private static BoreWriter cappedWriter(OutputStream out) {
    BoreWriter writer = new BoreWriter(out);
    writer.property(Bore.MAX_SIZE, "" + CAP);
    return writer;
  }

  private long bytesOnDisk() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
