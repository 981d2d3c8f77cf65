package dev.borescope.internal.cli.report;

import dev.borescope.internal.cli.input.Traces;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.CrashLog;
import dev.borescope.internal.formats.FileGuess;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.fleet.BoxFile;
import dev.borescope.internal.report.trace.FinalMoments;
import dev.borescope.internal.report.trace.LastJson;
import dev.borescope.internal.report.trace.LastText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "last",
    description = "Shows what each thread was inside as a recording ended, and what it did before.",
    footer = {"%nExamples:", "  borescope last app.bore", "  borescope last Snap.trc --json"})
public final class LastCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A recording or a .trc file, plain or gzipped.")
  Path file = Path.of("");

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LOG",
      description = "The JVM's crash log. Default: its hs_err_pidPID.log, beside FILE or here.")
  @Nullable Path log;

  @Option(
      names = "--events",
      paramLabel = "N",
      converter = Count.class,
      description = "How many events to show of each thread. Default: 10.")
  int events = 10;

  @Option(
      names = "--thread",
      paramLabel = "NAME",
      description = "Only threads with this in their names; * is any text.")
  String thread = "";

  @Option(names = "--all", description = "Print every thread, call and frame.")
  boolean all;

  @Option(names = "--json", description = "Print every thread as JSON.")
  boolean json;

  @Override
  public void run() {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadInputException(
          file + " is not a regular file, and is read twice; save it first");
    }
    if (CrashLog.isCrashLog(file)) {
      Path given = file;
      file = log == null ? recordingBeside(given) : log;
      log = given;
    }
    if (log != null && !CrashLog.isCrashLog(log)) {
      throw FileGuess.refusal(log, "a crash log", "give the JVM's hs_err_pidPID.log");
    }
    FinalMoments moments = new FinalMoments(thread);
    if (!TrcFile.isTrace(file)) {
      if (file.toFile().length() > 0 && !BoreReader.isRecording(file)) {
        throw FileGuess.refusal(file, "a Borescope recording", "give a .bore or .trc file");
      }
      BoreReader.readInto(moments.profiles, file, moments);
    }
    History trace = Traces.read(traceFor(moments), events, null);
    if (trace != null) {
      moments.setTrace(trace);
    }
    if (!thread.isEmpty() && !moments.hasThreads()) {
      throw new BadInputException(
          "--thread " + thread + " matches no thread of " + file + "; widen the filter");
    }
    Instant end = Instant.EPOCH.plusNanos(moments.endTime());
    if (log != null) {
      moments.setCrash(checked(CrashLog.read(log), moments.source().pid(), end));
    } else if (!moments.source().complete()) {
      CrashLog.find(file, moments.source().pid(), end).ifPresent(moments::setCrash);
    }
    Terminal.result(json ? LastJson.of(moments) + "\n" : LastText.of(moments, all));
  }

  /** A trace that rotates has its black box in another file, which belongs with the last one. */
  private Path traceFor(FinalMoments sampled) {
    Path box =
        TrcFile.isTrace(file) || BoreReader.hasBox(file) || !sampled.hasSource()
            ? null
            : BoxFile.beside(file).orElse(null);
    if (box == null) {
      return file;
    }
    if (BoxFile.lastSeenMillis(box) > sampled.endTime() / 1_000_000 + BoxFile.SLACK_MILLIS) {
      Terminal.error("the JVM ran on after " + file + "; " + box + " has the end of its trace");
      return file;
    }
    return box;
  }

  private Crash checked(Crash crash, long pid, Instant end) {
    if (pid > 0 && crash.pid() > 0 && crash.pid() != pid) {
      throw new BadInputException(
          crash.log()
              + " is of pid "
              + crash.pid()
              + ", and "
              + file
              + " of pid "
              + pid
              + "; give one JVM's files");
    }
    if (!crash.time().isEmpty() && !CrashLog.happenedAt(crash, end)) {
      Terminal.error(
          crash.log() + " was not written as " + file + " ended, so it may be of another run");
    }
    return crash;
  }

  /** The latest of the crashed JVM's that has no end. */
  private static Path recordingBeside(Path log) {
    String pid = Long.toString(CrashLog.read(log).pid());
    try (Stream<Path> files = Files.list(log.resolveSibling(""))) {
      return files
          .filter(it -> it.toString().endsWith(".bore") && Files.isRegularFile(it))
          .filter(it -> BoreReader.isRecording(it) && !BoreReader.seemsClosed(it))
          .filter(it -> pid.equals(BoreReader.properties(it).get(Bore.PID)))
          .max(Comparator.comparingLong(it -> it.toFile().lastModified()))
          .orElseThrow(
              () ->
                  new BadInputException(
                      log
                          + " is a crash log, with no recording of pid "
                          + pid
                          + " beside it; name the recording too, or read the log with 'borescope report'"));
    } catch (IOException e) {
      throw InputFiles.unreadable(log, e);
    }
  }

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.strip().matches("\\d{1,9}")) {
        throw new TypeConversionException("'" + text + "' is not a count; give one such as 50");
      }
      return Integer.valueOf(text.strip());
    }
  }
}
