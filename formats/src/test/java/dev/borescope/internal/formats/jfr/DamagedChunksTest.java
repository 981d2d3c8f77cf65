package dev.borescope.internal.formats.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.ReadProfiles;
import dev.borescope.internal.formats.jfr.read.JfrReader;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.input.ProxyInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedChunksTest {
  private static final long NANOS = 70_000_000;

  @TempDir Path folder;
  private byte[] chunk;

  @BeforeEach
  void write() throws IOException {
    Profiles profiles = new Profiles(new Timeline());
    ProfileFiles.readInto(
        profiles, Files.writeString(folder.resolve("stacks"), "a.B.main;a.B.f 7\n"));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    JfrWriter writer = new JfrWriter(out);
    writer.add(profiles, List.of(Kind.CPU));
    writer.finish();
    chunk = out.toByteArray();
  }

  @Test
  void theChunksAroundABadOneCount() throws IOException {
    byte[] bad = chunk.clone();
    // A size of -1, on which the JDK's parser would step back.
    Arrays.fill(bad, Jfr.HEADER_LENGTH, Jfr.HEADER_LENGTH + 9, (byte) -1);

    ReadProfiles read = read(chunk, bad, chunk);

    assertThat(read.total(Kind.CPU)).isEqualTo(2 * NANOS);
    assertThat(read.warnings(Kind.CPU)).anyMatch(it -> it.contains("damaged after byte"));
    assertThatThrownBy(() -> read(bad)).hasMessageContaining("is damaged after byte 0");
  }

  @Test
  void soDoThoseBeforeRubbish() throws IOException {
    ReadProfiles read = read(chunk, new byte[100]);

    assertThat(read.total(Kind.CPU)).isEqualTo(NANOS);
    assertThat(read.warnings(Kind.CPU)).anyMatch(it -> it.contains("no chunk starts there"));
  }

  @Test
  void anyDamageToTheLastLeavesTheFirst() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      byte[] bad = chunk.clone();
      bad[random.nextInt(bad.length)] = (byte) random.nextInt();

      assertThat(read(chunk, bad).total(Kind.CPU)).isGreaterThanOrEqualTo(NANOS);
    }
  }

  @Test
  void aSoundFileIsNotBlamedForAMissingTemporaryFolder() {
    String missing = folder.resolve("missing").toString();
    String usual = System.setProperty("java.io.tmpdir", missing);
    try {
      assertThatThrownBy(() -> read(chunk))
          .hasMessageContaining("none can be made in " + missing)
          .hasMessageNotContaining("copy it again");
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }
  }

  @Test
  void norForOneThatCannotBeWrittenAfterAll() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    InputStream spoiling =
        new ProxyInputStream(new ByteArrayInputStream(chunk)) {
          @Override
          protected void beforeRead(int count) throws IOException {
            try (Stream<Path> files = Files.list(temporary)) {
              Path copy = files.findAny().orElseThrow();
              Files.delete(copy);
              Files.createDirectory(copy);
            }
          }
        };
    String usual = System.setProperty("java.io.tmpdir", temporary.toString());
    try {
      assertThatThrownBy(() -> JfrReader.readInto(new Profiles(), "a.jfr", spoiling))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("none can be made in " + temporary);
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }
  }

  private ReadProfiles read(byte[]... chunks) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(chunks).forEach(all::writeBytes);
    return ReadProfiles.of(
        Files.write(Files.createTempFile(folder, "", ".jfr"), all.toByteArray()));
  }
}
