package dev.borescope.internal.cli.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotatingOutputTest {
  @TempDir Path directory;
  private Path folder;
  private RotatingOutput output;

  @BeforeEach
  void loseTheFolderAfterOneFile() throws IOException {
    folder = Files.createDirectory(directory.resolve("rot"));
    output = new RotatingOutput(new FileNames(folder.resolve("a.bore").toString(), true), 1, 0);
    send(0);
    Files.delete(output.files().get(0));
    Files.delete(folder);
  }

  @Test
  void whatArrivesMeanwhileIsWrittenWhole() throws IOException {
    send(1 << 20);
    send(0);
    Files.createDirectory(folder);
    output.close();

    assertThat(sources()).hasSize(2).allMatch(it -> it.complete() && it.warnings().isEmpty());
  }

  @Test
  void beyondItsLimitTheBacklogLeavesAGapThatIsReported() throws IOException {
    send(2 * RotatingOutput.MAX_BACKLOG_BYTES);
    send(0);
    Files.createDirectory(folder);
    send(0);
    output.close();

    List<Source> sources = sources();
    assertThat(sources).extracting(Source::complete).containsExactly(false, true);
    assertThat(sources.get(1).warnings()).singleElement().asString().contains("has a gap of");
  }

  @Test
  void aGapAtTheEndIsReportedThoughNoFileFollowsIt() throws IOException {
    send(RotatingOutput.MAX_BACKLOG_BYTES * 3 / 4);
    send(0);
    Files.createDirectory(folder);
    PrintStream usual = System.err;
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    System.setErr(new PrintStream(errors, true, UTF_8));
    try {
      output.close();
    } finally {
      System.setErr(usual);
    }

    assertThat(sources()).singleElement().matches(Source::complete);
    assertThat(errors.toString(UTF_8)).contains("of the recording are lost", "no such directory");
  }

  @Test
  void whatIsNeverWrittenFailsTheCommand() {
    send(0);

    assertThatIOException().isThrownBy(output::close);
  }

  private void send(long bytes) {
    BoreWriter writer = new BoreWriter(output);
    writer.property("kinds", "cpu");
    writer.flush();
    for (long left = bytes; left > 0; left -= 50_000) {
      writer.property("padding", "x".repeat(50_000));
      writer.flush();
    }
    writer.end();
  }

  private List<Source> sources() {
    Profiles profiles = new Profiles();
    output.files().stream().distinct().forEach(file -> BoreReader.readInto(profiles, file));
    return profiles.of(Kind.CPU).sources();
  }
}
