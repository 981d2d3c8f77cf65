package dev.borescope.internal.formats;

import dev.borescope.internal.formats.gclog.GcLogs;
import dev.borescope.internal.formats.text.Decimals;
import dev.borescope.internal.formats.text.JavaCommand;
import dev.borescope.internal.formats.text.LogLines;
import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.formats.text.Prefix;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Crash.Code;
import dev.borescope.internal.model.Crash.Place;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads HotSpot's {@code hs_err_pidPID.log}, or the banner that the JVM prints with it. Its command
 * line and environment may hold secrets, and only the program's name is taken from them.
 */
public final class CrashLog {
  /** Every time zone differs from UTC by a multiple of this, and the log's is the JVM's own. */
  private static final int ZONE_STEP_SECONDS = 15 * 60;

  private static final int SLACK_SECONDS = 10;

  /** The JVM prints 100 unless told otherwise. */
  private static final int MAX_FRAMES = 10_000;

  private static final int MAX_CAUSE_LINES = 3;

  private static final Pattern START =
      Pattern.compile(
          "# +(A fatal error has been detected by|An unexpected error has been detected by"
              + "|There is insufficient memory for) (the Java Runtime|Java Runtime|HotSpot)");
  private static final Pattern CAUSE =
      Pattern.compile("# +(.{1,500}?)(?: at pc=\\w+)?, pid=(\\d{1,10}), tid=\\w+");
  private static final Pattern JRE = Pattern.compile("# JRE version: .*\\(build ([^)]++)\\)");
  private static final Pattern VM = Pattern.compile("# Java VM: ([^(]++)\\(([^ ,)]++)");
  private static final Pattern CLOCK = Pattern.compile("\\d\\d:(\\d\\d):(\\d\\d)");
  private static final Pattern ELAPSED =
      Pattern.compile("elapsed time: (\\d{1,9}(?:[.,]\\d+)?) sec");
  private static final Pattern THREAD =
      Pattern.compile("Current thread \\(\\w+\\): +(\\w+)(?: \"(.*)\")?");
  private static final Pattern STACK_LEFT = Pattern.compile("free space=(\\d{1,9})k");
  private static final Pattern SIGNAL =
      Pattern.compile(
          "si_code[:=] ?-?\\d+ \\((\\w+)\\)(?:, si_addr[:=] ?0x0*(\\p{XDigit}+)|, si_pid: (\\d+))?");
  private static final Pattern NATIVE_FRAME =
      Pattern.compile(
          "([CV]) ++(?:\\[([^\\]]*?)(\\+0x\\p{XDigit}++)?] *+(.*?)(?:\\+0x\\p{XDigit}++.*)?|(0x\\w++))");
  private static final Pattern JAVA_FRAME =
      Pattern.compile("([JjA]) ++(?:\\d++%? ++)?(?:(?:[cC][12]|jvmci) ++)?([^ (]++)\\(.*");
  private static final Pattern COMPILING = Pattern.compile("(?:^|\\s)([^\\s:]++)::(\\S++)");

  private final List<String> causes = new ArrayList<>();
  private final List<Place> frames = new ArrayList<>();
  private final List<Place> javaFrames = new ArrayList<>();
  private @Nullable Place problematic;
  private @Nullable List<Place> listing;
  private String previous = "";
  private boolean isInCause;
  private boolean isPastThread;
  private long pid;
  private String program = "";
  private String build = "";
  private String vm = "";
  private String time = "";
  private long uptimeNanos;
  private String signal = "";
  private String thread = "";
  private String threadType = "";
  private String compiling = "";
  private long stackLeft = -1;
  private boolean complete;

  private CrashLog() {}

  public static boolean startsLikeCrashLog(String start) {
    return START.matcher(start).find();
  }

  /** False for a pipe, which cannot be read again. */
  public static boolean isCrashLog(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (BufferedInputStream in = InputFiles.open(file)) {
      byte[] first = InputFiles.peek(in, 1024);
      // The usual input then loads no decoder.
      if (BoreReader.startsLikeRecording(first) || TextFiles.isBinary(first)) {
        return false;
      }
      String start = TextFiles.decoded(in.readNBytes(FileGuess.START_LENGTH));
      // A JVM's output may have both its GC log and the banner, and then the log says more.
      return startsLikeCrashLog(start)
          && (start.contains("T H R E A D") || !GcLogs.startsLikeGcLog(start));
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Looks beside a recording and in the working directory. Containers reuse pids, so a log counts
   * only if it was written as the recording ended.
   */
  public static Optional<Crash> find(Path recording, long pid, Instant end) {
    String name = "hs_err_pid" + pid + ".log";
    return Stream.of(recording.resolveSibling(name), Path.of(name))
        .filter(CrashLog::isCrashLog)
        .map(CrashLog::read)
        .filter(crash -> happenedAt(crash, end))
        .findFirst();
  }

  public static boolean happenedAt(Crash crash, Instant end) {
    Matcher clock = CLOCK.matcher(crash.time());
    if (!clock.find()) {
      return false;
    }
    long written = 60 * Long.parseLong(clock.group(1)) + Long.parseLong(clock.group(2));
    long apart = Math.floorMod(written - end.getEpochSecond() + SLACK_SECONDS, ZONE_STEP_SECONDS);
    return apart <= 2 * SLACK_SECONDS;
  }

  /** Takes a file that {@link #isCrashLog}, and reads its first crash. */
  public static Crash read(Path file) {
    CrashLog log = new CrashLog();
    try (BufferedInputStream in = InputFiles.open(file)) {
      LogLines lines = new LogLines(TextFiles.reader(in));
      Prefix prefix = null;
      for (String line; (line = lines.next()) != null; ) {
        Matcher start = START.matcher(line);
        if (start.find()) {
          if (prefix != null) {
            break;
          }
          prefix = new Prefix(line.substring(0, start.start()));
          log.isInCause = true;
        } else if (prefix != null) {
          log.read(
              prefix.strip(line.substring(0, Math.min(line.length(), LogLines.LONGEST))).strip());
        }
      }
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
    return log.crash(file.toString());
  }

  private void read(String line) {
    if (line.isEmpty()) {
      return;
    }
    if (line.startsWith("#")) {
      readBanner(line);
    } else if (!isPastThread) {
      readThread(line);
    }
    Match match = new Match(line);
    if (line.startsWith("java_command: ")) {
      program = JavaCommand.programIn(line.substring("java_command: ".length()));
    } else if (line.startsWith("Command Line: ")) {
      program = JavaCommand.programIn(line.substring("Command Line: ".length()));
    } else if (line.startsWith("Time: ") || line.startsWith("time: ")) {
      time = line.substring("Time: ".length()).split(" ?elapsed time", 2)[0];
    }
    if (line.contains("elapsed time: ") && match.has(ELAPSED)) {
      uptimeNanos = Decimals.scaled(match.group(1), 1_000_000_000);
    }
    isPastThread |= line.contains("P R O C E S S");
    complete |= line.startsWith("vm_info: ");
    previous = line;
  }

  private void readBanner(String line) {
    String text = line.substring(1).strip();
    Match match = new Match(line);
    if (pid == 0 && match.is(CAUSE)) {
      // Where memory ran out, the line before has said how, and this only where.
      causes.add(0, match.group(1));
      pid = Long.parseLong(match.group(2));
      isInCause = causes.size() == 1;
    } else if (text.startsWith("Possible reasons") || (text.isEmpty() && pid != 0)) {
      isInCause = false;
    } else if (text.startsWith("JRE version")) {
      isInCause = false;
      build = match.startsWith(JRE) ? match.group(1) : "";
    } else if (match.startsWith(VM)) {
      vm = match.group(1).strip() + ' ' + (build.isEmpty() ? match.group(2) : build);
    } else if (previous.endsWith("Problematic frame:")) {
      problematic = placeOf(text);
    } else if (isInCause && !text.isEmpty() && causes.size() < MAX_CAUSE_LINES) {
      causes.add(text);
    }
  }

  private void readThread(String line) {
    Match match = new Match(line);
    Place place = listing == null ? null : placeOf(line);
    if (listing != null && place != null) {
      if (listing.size() < MAX_FRAMES) {
        listing.add(place);
      }
    } else if (line.startsWith("Native frames:")) {
      listing = frames;
    } else if (line.startsWith("Java frames:")) {
      // Otherwise they are those of a thread whose stack a collector was scanning.
      listing = previous.endsWith("was being processed") ? null : javaFrames;
    } else if (match.startsWith(THREAD)) {
      threadType = match.group(1);
      thread = match.group(2) == null ? "" : match.group(2);
    } else if (line.startsWith("Stack: [") && match.has(STACK_LEFT)) {
      stackLeft = 1024 * Long.parseLong(match.group(1));
    } else if (line.startsWith("siginfo:") && match.has(SIGNAL)) {
      signal =
          match.group(1)
              + (match.group(2) == null ? "" : " at 0x" + match.group(2))
              + (match.group(3) == null ? "" : " from pid " + match.group(3));
    } else if (previous.startsWith("Current CompileTask") && match.has(COMPILING)) {
      compiling = match.group(1) + '.' + match.group(2);
    }
  }

  private static @Nullable Place placeOf(String line) {
    Match match = new Match(line);
    if (match.is(NATIVE_FRAME)) {
      Code code = match.group(1).equals("V") ? Code.JVM : Code.NATIVE;
      if (match.group(5) != null) {
        return new Place(code, match.group(5), "");
      }
      String offset = match.group(3) == null ? "" : match.group(3);
      String function = match.group(4).isEmpty() ? match.group(2) + offset : match.group(4);
      return new Place(code, function, match.group(2));
    }
    if (match.is(JAVA_FRAME)) {
      return new Place(
          match.group(1).equals("j") ? Code.INTERPRETED : Code.COMPILED, match.group(2), "");
    }
    return line.startsWith("v  ")
        ? new Place(
            Code.STUB, line.substring(1).strip().replaceFirst("^~", "").split(" 0x", 2)[0], "")
        : null;
  }

  /** The native frames may stop short of Java's, which are then listed whole by themselves. */
  private List<Place> allFrames() {
    List<Place> all = new ArrayList<>(frames);
    if (all.isEmpty() && problematic != null) {
      all.add(problematic);
    }
    if (javaCount(javaFrames) > javaCount(all)) {
      all = new ArrayList<>(all.stream().takeWhile(it -> !it.code().isJava()).toList());
      if (!all.isEmpty() && all.get(all.size() - 1).equals(javaFrames.get(0))) {
        all.remove(all.size() - 1);
      }
      all.addAll(javaFrames);
    }
    return all;
  }

  private static long javaCount(List<Place> places) {
    return places.stream().filter(it -> it.code().isJava()).count();
  }

  private Crash crash(String log) {
    return new Crash(
        log,
        pid,
        program,
        vm,
        time,
        uptimeNanos,
        String.join(", ", causes),
        signal,
        thread,
        threadType,
        compiling,
        stackLeft,
        allFrames(),
        complete);
  }
}
