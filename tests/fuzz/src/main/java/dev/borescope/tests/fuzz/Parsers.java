package dev.borescope.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.trc.Catalogue;
import dev.borescope.internal.codecs.trc.Events;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.CrashLog;
import dev.borescope.internal.formats.FileGuess;
import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.formats.jstack.DumpFiles;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.formats.trace.BoxHistory;
import dev.borescope.internal.formats.trace.CatalogueFiles;
import dev.borescope.internal.formats.trace.FormatOptions;
import dev.borescope.internal.formats.trace.TraceLines;
import dev.borescope.internal.formats.trace.TraceSummary;
import dev.borescope.internal.formats.trace.TrcHistory;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.FileHeader;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.internal.recording.box.BlackBox;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import dev.borescope.internal.report.crash.CrashReport;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.threads.DumpSeries;
import dev.borescope.internal.report.threads.ThreadAnalysis;
import dev.borescope.internal.report.threads.ThreadsJson;
import dev.borescope.internal.report.threads.ThreadsText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;

/**
 * Jazzer's target. An input must give a result that can be shown, or a {@link BadInputException};
 * any other throwable, a full heap or a hang is a finding. The targets for profiles differ only in
 * their first inputs, since a file's content picks its reader.
 */
public final class Parsers {
  /** Those of a file and of a chunk are both this long. */
  private static final int HEADER_LENGTH = 12;

  private static final Path FILE = Path.of("input");
  private static final Path SEED_TRACE = Path.of("seed.trc");
  private static final Path SEED_CATALOGUE = Path.of("seed.trc.dat");

  private static final List<Path> SEED_JFRS =
      List.of(
          Path.of("flight/kinds.jfr"), Path.of("flight/events.jfr"), Path.of("flight/datadog.jfr"));

  private static String target = "";

  private Parsers() {}

  public static void fuzzerInitialize(String[] arguments) {
    target = arguments[0];
  }

  public static void fuzzerTestOneInput(byte[] input) throws Throwable {
    try {
      switch (target) {
        case "options" -> options(new String(input, UTF_8));
        case "catalogue" -> format(SEED_TRACE, CatalogueFiles.read(List.of(file(input))));
        case "threads" -> threads(input);
        case "gc-log" -> gcLog(file(input));
        case "crash-log" -> crashLog(file(input));
        case "trc" -> trace(file(input));
        case "records" -> report(file(withChecksums(input)));
        case "jfr-changes" -> report(file(changedJfr(input)));
        default -> report(file(input));
      }
    } catch (BadInputException refusal) {
      // As it should be.
    }
  }

  private static void report(Path file) throws IOException {
    Profiles profiles = new Profiles(new Timeline());
    ProfileFiles.readInto(profiles, file);
    BlackBox box = BoreReader.hasBox(file) ? BoxReader.read(file) : null;
    if (box != null) {
      BoxHistory.feed(box, "input", new History(10, profiles));
    }
    show(profiles);
  }

  private static void threads(byte[] input) throws IOException {
    DumpFiles dumps = new DumpFiles();
    if (!dumps.read("input", TextFiles.reader(new ByteArrayInputStream(input)))) {
      throw FileGuess.refusal("input", input, "a thread dump", "give one");
    }
    for (DumpSeries series : DumpSeries.of(dumps.found())) {
      ThreadAnalysis threads = new ThreadAnalysis(series, List.of());
      ThreadsText.of(threads, false);
      ThreadsJson.of(threads);
    }
  }

  private static void gcLog(Path file) throws IOException {
    Profiles profiles = new Profiles(new Timeline());
    ProfileFiles.readInto(profiles, file);
    new Findings(profiles).vitals().text();
    show(profiles);
  }

  private static void crashLog(Path file) {
    if (CrashLog.isCrashLog(file)) {
      CrashReport.text(CrashLog.read(file));
    }
  }

  private static void trace(Path file) throws IOException {
    format(file, CatalogueFiles.read(List.of(SEED_CATALOGUE)));
    Profiles profiles = new Profiles();
    TrcHistory.feed(file, new History(10, profiles));
    show(profiles);
  }

  private static void format(Path path, Catalogue catalogue) throws IOException {
    try (TrcFile file = TrcFile.open(path)) {
      TraceSummary.of(file, FormatOptions.DEFAULT);
      TraceLines lines =
          new TraceLines(file, FormatOptions.DEFAULT, OutputStream.nullOutputStream());
      for (Events events = file.events(catalogue, true, thread -> true); events.next(); ) {
        lines.add(events);
      }
    }
  }

  private static void show(Profiles profiles) throws IOException {
    for (Kind kind : profiles.kinds()) {
      TerminalReport.full(Summary.of(profiles.of(kind)));
      CollapsedWriter.write(profiles.of(kind), OutputStream.nullOutputStream());
    }
  }

  private static void options(String text) throws Throwable {
    // That option reads a file, and the JVM passes no zero.
    if (text.toLowerCase(Locale.ROOT).contains("properties") || text.indexOf('\0') >= 0) {
      return;
    }
    try {
      Constructor<?> hprof =
          Class.forName("dev.borescope.internal.agent.hprof.HprofOptions")
              .getDeclaredConstructor(String.class);
      hprof.setAccessible(true);
      hprof.newInstance(text);
    } catch (InvocationTargetException e) {
      if (!(e.getCause() instanceof BadInputException)) {
        throw e;
      }
    }
    new AgentOptions(text, 1).records();
  }

  /** Mends a recording's framing, which would otherwise keep every change from its records. */
  private static byte[] withChecksums(byte[] input) {
    ByteBuffer file = ByteBuffer.wrap(input.clone()).order(ByteOrder.LITTLE_ENDIAN);
    if (input.length >= HEADER_LENGTH) {
      file.putLong(FileHeader.MAGIC).putInt(FileHeader.VERSION);
    }
    while (file.remaining() > HEADER_LENGTH) {
      int at = file.position();
      int room = file.remaining() - HEADER_LENGTH;
      int length = file.getInt(at) > 0 ? Math.min(file.getInt(at), room) : room;
      file.putInt(length).putInt(crcOf(file, at + HEADER_LENGTH, length));
      file.putInt(crcOf(file, at, 2 * Integer.BYTES)).position(at + HEADER_LENGTH + length);
    }
    return file.array();
  }

  /**
   * Takes the input as a choice of file and then bytes to put in it. A change of length would get
   * no further than the check of a chunk's sizes.
   */
  private static byte[] changedJfr(byte[] input) throws IOException {
    ByteBuffer changes = ByteBuffer.wrap(input);
    int choice = changes.hasRemaining() ? Math.floorMod(changes.get(), SEED_JFRS.size()) : 0;
    byte[] file = Files.readAllBytes(SEED_JFRS.get(choice));
    while (changes.remaining() > Integer.BYTES) {
      file[Math.floorMod(changes.getInt(), file.length)] = changes.get();
    }
    return file;
  }

  private static int crcOf(ByteBuffer bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes.slice(offset, length));
    return (int) crc.getValue();
  }

  private static Path file(byte[] bytes) throws IOException {
    // Truncating it instead would make ext4 wait for the disk.
    Files.deleteIfExists(FILE);
    return Files.write(FILE, bytes);
  }
}
