package dev.borescope.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.collapsed.CollapsedReader;
import dev.borescope.internal.formats.gclog.GcLogs;
import dev.borescope.internal.formats.jfr.read.JfrReader;
import dev.borescope.internal.formats.jstack.DumpFiles;
import dev.borescope.internal.formats.pprof.PprofReader;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says what a file seems to be, to somebody who gave it to a command that cannot read it. */
public final class FileGuess {
  /** How much of a file tells its format. */
  public static final int START_LENGTH = 1 << 20;

  private static final String REPORT = "'borescope report' reads it";
  private static final String UNPACK = "unpack it first";

  /**
   * @param pattern is looked for in the first bytes, or in the first lines of a text
   * @param advice empty if no command reads such a file
   */
  private record Mark(String pattern, String what, String advice) {}

  private static final List<Mark> BINARY =
      List.of(
          new Mark(
              "^JAVA PROFILE 1\\.0\\.[23]\0", "a heap dump", "'borescope heap leaks' reads it"),
          new Mark("^JAVA PROFILE", "an HPROF file", REPORT),
          new Mark("^..portable heap dump", "OpenJ9's portable heap dump", ""),
          new Mark("^PK\3\4.*META-INF/", "a jar", "to profile it, use 'borescope run'"),
          new Mark("^PK\3\4", "a zip archive", UNPACK),
          new Mark("^.{257}ustar", "a tar archive", UNPACK),
          new Mark("^\\x1f\\x8b", "packed twice with gzip", UNPACK),
          new Mark("^\\x28\\xb5\\x2f\\xfd", "packed with zstd", UNPACK),
          new Mark("^BZh\\d", "packed with bzip2", UNPACK),
          new Mark("^\\xfd7zXZ", "packed with xz", UNPACK),
          new Mark("^7z\\xbc\\xaf", "a 7z archive", UNPACK),
          new Mark("^\\x7fELF.{12}\4", "a core dump", "'jhsdb jstack --core' prints its threads"),
          new Mark("^\\x7fELF", "a program or a library", ""),
          new Mark("^\\xca\\xfe\\xba\\xbe", "a class file", ""),
          new Mark("^PERFILE2", "a perf.data file", "turn it into collapsed stacks first"),
          new Mark("^%PDF", "a PDF document", "ask for the original file"),
          new Mark("^(\\x89PNG|\\xff\\xd8\\xff|GIF8)", "a picture", "ask for the original file"),
          new Mark("^([\t-~]\0){8}", "UTF-16 text with no byte order mark", "save it as UTF-8"));

  private static final List<Mark> TEXT =
      List.of(
          new Mark("\\Aversion https://git-lfs", "a Git LFS pointer", "run 'git lfs pull'"),
          new Mark("<verbosegc", "OpenJ9's GC log", "only HotSpot's is read"),
          new Mark("(?i)<!doctype html|<html", "an HTML page", "ask for the original file"),
          new Mark("<svg", "an SVG picture", "ask for the original file"),
          new Mark("=+ FULL THREAD DUMP", "JRockit's list of threads", ""),
          new Mark("\\A<", "XML", ""),
          new Mark(
              "^Thread \\d+: \\(state = ", "the output of jstack -F", "take a dump without -F"),
          new Mark(
              "^\".{0,200}\" .{0,20}Id=\\d+ ", "a list of ThreadInfos", "take a dump with jstack"),
          new Mark("Full thread dump ", "a list of threads in another tool's format", ""),
          new Mark(
              "Unable to open socket file|AttachNotSupportedException",
              "the error of a jstack or jcmd that failed",
              "take the dump again, as the JVM's user"),
          new Mark(
              "num +#instances +#bytes", "a class histogram", "'borescope heap dump' tells more"),
          new Mark("^Native Memory Tracking:", "a report of native memory tracking", ""),
          new Mark("\\bS0C? +S1C? ", "the output of jstat", "log with -Xlog:gc* instead"),
          new Mark(
              "^\\[\\d+[.,]\\d{3}s]\\[", "a JVM's log with no collection", "log with -Xlog:gc*"),
          new Mark("\\A(\\{|\\[\\s*[{\"])", "JSON of some other tool", ""),
          new Mark("^\\s++at [\\w$./]++\\(", "a log with stack traces", ""),
          new Mark("\\A.{0,40}\\d\\d:\\d\\d:\\d\\d", "an application's log", ""));

  private static final int MARKED_LENGTH = 16 << 10;

  private FileGuess() {}

  /**
   * One line on a file that is not what was wanted.
   *
   * @param start its first bytes, unpacked
   * @param wanted as in "a thread dump"
   * @param otherwise the advice where the file suggests none
   */
  public static BadInputException refusal(
      String name, byte[] start, String wanted, String otherwise) {
    if (start.length == 0) {
      return new BadInputException(name + " is empty; " + otherwise);
    }
    Mark mark = guess(start);
    String advice = mark.advice().isEmpty() ? otherwise : mark.advice();
    return new BadInputException(
        name + " is not " + wanted + ", and seems to be " + mark.what() + "; " + advice);
  }

  /** The same, for a file that can be read again. */
  public static BadInputException refusal(Path file, String wanted, String otherwise) {
    try (BufferedInputStream in = InputFiles.open(file)) {
      return refusal(file.toString(), in.readNBytes(START_LENGTH), wanted, otherwise);
    } catch (IOException e) {
      return InputFiles.unreadable(file, e);
    }
  }

  /** For a reader that tells formats by itself: refuses a file only if another command reads it. */
  public static void refuseOthers(Path file, String wanted) {
    if (!Files.isRegularFile(file)) {
      return;
    }
    try (BufferedInputStream in = InputFiles.open(file)) {
      byte[] start = in.readNBytes(MARKED_LENGTH);
      if (find(BINARY, new String(start, ISO_8859_1), Pattern.DOTALL).isEmpty()
          && start.length > 0
          && ours(start, TextFiles.decoded(start)).isPresent()) {
        throw refusal(file.toString(), start, wanted, "");
      }
    } catch (IOException e) {
      // The reader will say what is wrong.
    }
  }

  /** Whether it is a dump or a crash log, whose first line may end as a collapsed stack's does. */
  static boolean isKnownText(byte[] start) {
    String text = TextFiles.decoded(start);
    return CrashLog.startsLikeCrashLog(text) || DumpFiles.hasDump(text);
  }

  private static Mark guess(byte[] start) {
    String bytes = new String(start, 0, Math.min(start.length, MARKED_LENGTH), ISO_8859_1);
    String text = TextFiles.decoded(start).stripLeading();
    String head = text.substring(0, Math.min(text.length(), MARKED_LENGTH));
    boolean isText = head.indexOf('\0') < 0;
    return find(BINARY, bytes, Pattern.DOTALL)
        .or(() -> ours(start, text))
        .or(() -> isText ? find(TEXT, head, Pattern.MULTILINE) : Optional.empty())
        .or(() -> marked(CollapsedReader.startsLikeCollapsed(text), "collapsed stacks", REPORT))
        .orElse(new Mark("", isText ? "some other text" : "binary data", ""));
  }

  private static Optional<Mark> ours(byte[] start, String text) {
    return marked(BoreReader.startsLikeRecording(start), "a Borescope recording", REPORT)
        .or(
            () ->
                marked(TrcFile.startsLikeTrace(start), "a .trc file", "'borescope last' reads it"))
        .or(() -> marked(JfrReader.startsLikeJfr(start), "a JFR recording", REPORT))
        .or(() -> marked(PprofReader.startsLikePprof(start), "a pprof profile", REPORT))
        .or(
            () ->
                marked(
                    CrashLog.startsLikeCrashLog(text),
                    "a JVM's crash log",
                    "'borescope report' reads it from a file"))
        .or(() -> marked(DumpFiles.hasDump(text), "a thread dump", "'borescope threads' reads it"))
        .or(() -> marked(GcLogs.startsLikeGcLog(text), "a GC log", REPORT));
  }

  private static Optional<Mark> marked(boolean is, String what, String advice) {
    return is ? Optional.of(new Mark("", what, advice)) : Optional.empty();
  }

  private static Optional<Mark> find(List<Mark> marks, String start, int flags) {
    return marks.stream()
        .filter(mark -> Pattern.compile(mark.pattern(), flags).matcher(start).find())
        .findFirst();
  }
}
