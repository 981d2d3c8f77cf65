package dev.borescope.internal.formats.gclog;

import dev.borescope.internal.formats.text.LogLines;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads HotSpot's GC logs, of any collector, in one pass. A log gives the profile {@link
 * Kind#PAUSES}, and the pauses and gauges that a recording has. Other lines may be among its own.
 */
public final class GcLogs {
  /** What the JVM, logrotate and gzip add to a log's name. */
  private static final Pattern ROTATION = Pattern.compile("([.-]\\d{1,10})?(\\.current)?(\\.gz)?$");

  private static final Pattern PHASE = Pattern.compile("GC\\(\\d{1,9}\\) +\\S");
  private static final Pattern LENGTH = Pattern.compile("\\d (secs|ms)]");
  private static final int START_LENGTH = 1 << 20;

  private final LoggedRuns runs;
  private final UnifiedLog unified;
  private final LegacyLog legacy;
  private boolean isCutOff;

  private GcLogs(Profiles profiles, String name) {
    runs = new LoggedRuns(profiles, name);
    unified = new UnifiedLog(runs);
    legacy = new LegacyLog(runs, unified);
  }

  public static boolean startsLikeGcLog(String start) {
    return firstStamp(start) != null;
  }

  /** Null if the text has no line of a GC log. */
  private static @Nullable Stamp firstStamp(String start) {
    // Most texts that get here are profiles, and have none of these words.
    if (Stream.of("GC(", "[GC", "[Full GC", "[Pause ", "Using ", "+PrintGC")
        .noneMatch(start::contains)) {
      return null;
    }
    boolean isLog = false;
    boolean hasLength = LENGTH.matcher(start).find();
    for (String line : LogLines.of(start)) {
      Matcher entry = LegacyLog.ENTRY.matcher(line);
      Stamp stamp = Stamp.NONE;
      if ((line.contains("GC(") && PHASE.matcher(line).find())
          || (line.contains("Using ") && UnifiedLog.COLLECTOR.matcher(line).find())) {
        isLog = true;
        stamp = Stamp.ofDecorations(line);
      } else if (hasLength && entry.find()) {
        isLog = true;
        stamp = Stamp.ofLegacy(line.substring(0, entry.start()));
      }
      if (stamp.isKnown()) {
        return stamp;
      }
      isLog |= line.contains("CommandLine flags: ") && line.contains("+PrintGC");
    }
    return isLog ? Stamp.NONE : null;
  }

  /** Finds the GC logs among some files that were rotated from one name. Each set is in order. */
  public static List<List<Path>> rotatedSets(List<Path> files) {
    Map<Path, List<Path>> byName = new LinkedHashMap<>();
    for (Path file : files) {
      if (Files.isRegularFile(file)) {
        String stem = ROTATION.matcher(file.getFileName().toString()).replaceFirst("");
        byName.computeIfAbsent(file.resolveSibling(stem), first -> new ArrayList<>()).add(file);
      }
    }
    List<List<Path>> sets = new ArrayList<>();
    for (List<Path> alike : byName.values()) {
      Map<Path, Long> starts = new LinkedHashMap<>();
      for (Path file : alike.size() > 1 ? alike : List.<Path>of()) {
        try (BufferedInputStream in = InputFiles.open(file)) {
          Stamp stamp = firstStamp(TextFiles.decoded(in.readNBytes(START_LENGTH)));
          if (stamp != null) {
            // One with no time yet is the one that has just been begun.
            starts.put(file, stamp.isKnown() ? stamp.either() : Long.MAX_VALUE);
          }
        } catch (IOException e) {
          throw InputFiles.unreadable(file, e);
        }
      }
      if (starts.size() > 1) {
        sets.add(starts.keySet().stream().sorted(Comparator.comparing(starts::get)).toList());
      }
    }
    return sets;
  }

  public static void readInto(Profiles profiles, String name, BufferedInputStream in)
      throws IOException {
    GcLogs log = new GcLogs(profiles, name);
    log.read(name, in);
    log.finish();
  }

  /** Reads one of the {@link #rotatedSets} as one log. */
  public static void readInto(Profiles profiles, List<Path> set) {
    GcLogs log = new GcLogs(profiles, set.get(0) + " and " + (set.size() - 1) + " more");
    for (Path file : set) {
      try (BufferedInputStream in = InputFiles.open(file)) {
        log.runs.nextFile();
        log.read(file.toString(), in);
      } catch (IOException e) {
        throw InputFiles.unreadable(file, e);
      }
    }
    log.finish();
  }

  private void read(String name, BufferedInputStream in) throws IOException {
    LogLines lines = new LogLines(TextFiles.reader(in));
    isCutOff = false;
    try {
      for (String line; (line = lines.next()) != null; ) {
        if (line.length() <= LogLines.LONGEST && !unified.read(line)) {
          legacy.read(line);
        }
        // An editor may have dropped the last line's end.
        isCutOff =
            lines.isPartial() && line.contains("Pause ") && !line.stripTrailing().endsWith("s");
      }
    } catch (ArithmeticException e) {
      throw new BadInputException(name + " is damaged (its times overflow); copy it again");
    }
    isCutOff |= InputFiles.isCutOff(in);
  }

  private void finish() {
    unified.finish();
    runs.current().finish(isCutOff || legacy.isWithinEntry());
  }
}
