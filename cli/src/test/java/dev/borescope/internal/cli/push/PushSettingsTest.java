package dev.borescope.internal.cli.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here opens a connection. */
class PushSettingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "http://store:4318, http://store:4318/v1development/profiles, OTLP",
    "HTTPS://Store/otlp/?key=secret, https://store/otlp/v1development/profiles, OTLP",
    "http://store/v1/profiles, http://store/v1/profiles, OTLP",
    "http://[::1]:4040/ingest/, http://[::1]:4040/ingest, PYROSCOPE"
  })
  void theAddressTellsTheProtocol(String typed, String shown, Protocol protocol) {
    Destination destination = Destination.parse(typed, null);

    assertThat(destination).hasToString(shown);
    assertThat(destination.protocol()).isEqualTo(protocol);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://me:secret@store",
        "me:secret@store:4318",
        "http://me:secret @store",
        "ftp://secret",
        ""
      })
  void aWrongOneIsNotRepeated(String typed) {
    assertThatThrownBy(() -> Destination.parse(typed, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "https://STORE:443/x, true",
    "http://store:443/x, false",
    "https://store:444/x, false",
    "https://store.other/x, false"
  })
  void anOriginIsSchemeHostAndPort(URI other, boolean isSame) {
    assertThat(Destination.parse("https://store", null).isOriginOf(other)).isEqualTo(isSame);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"secret", "key=secret%", "key=secret%0Aother", "Bearer secret=", "Host=secret"})
  void norIsAWrongHeader(String headers) {
    assertThatThrownBy(
            () -> new Credentials(Protocol.OTLP, Map.of("OTEL_EXPORTER_OTLP_HEADERS", headers)))
        .isInstanceOf(BadInputException.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void aRecordingThatIsFollowedStandsForItsServicesLaterOnes() throws IOException {
    Path first = recording("app-7-20260102-140000.bore", "shop");
    FileSearch followed = new FileSearch(List.of(first), true);
    FileSearch pattern = new FileSearch(List.of(folder.resolve("app-9*.bore")), true);
    Path later = recording("app-81-20260102-141000.bore", "shop");
    Path other = recording("app-9-20260102-141000.bore", "till");
    recording("visit.bore", "shop");

    assertThat(followed.find()).containsExactly(first, later);
    assertThat(pattern.find()).containsExactly(other);
    assertThat(new FileSearch(List.of(first), false).find()).containsExactly(first);
  }

  @Test
  void onlyOldReceiptsOfFilesThatAreGoneAreDeleted() throws IOException {
    Receipts receipts = new Receipts(folder.resolve("state"), "store");
    receipts.tidy();
    List<Path> notes = new ArrayList<>();
    for (String name : List.of("kept", "gone", "new")) {
      Path file = recording(name + ".bore", name);
      notes.add(receipts.receiptOf(file, false));
      new Receipt(notes.get(notes.size() - 1), file).close();
    }
    Files.delete(folder.resolve("gone.bore"));
    Files.delete(folder.resolve("new.bore"));
    Files.setLastModifiedTime(notes.get(0), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(notes.get(1), FileTime.fromMillis(1000));

    receipts.tidy();

    assertThat(notes).map(Files::exists).containsExactly(true, false, true);
  }

  private Path recording(String name, String program) throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.PROGRAM, program);
      writer.end();
    }
    return folder.resolve(name);
  }
}
