package dev.borescope.internal.cli.input;

import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.fleet.BoxFile;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The recordings that a command reads, and which kind of profile it takes from them. */
public final class Inputs {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "A recording, a GC log, or a JFR, pprof, HPROF, .trc or collapsed file, plain or gzipped. Several are merged.")
  public List<Path> files = new ArrayList<>();

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      completionCandidates = KindNames.class,
      description =
          "The profile to read: cpu, wall, alloc, live, locks, holders, time, calls, requests, sql, io, queue, exceptions, native, or another that a file has."
              + " Default: the first that the input has.")
  public @Nullable Kind kind;

  @Mixin public FilterFlags filters = new FilterFlags();

  /** The traces among the files that {@link #read} has read. */
  public final List<History> traces = new ArrayList<>();

  /** Merges the files. One that is named twice, as overlapping patterns do, counts once. */
  public Profile read() {
    return read(null);
  }

  /** The same, and fills a timeline unless it is null. */
  public Profile read(@Nullable Timeline timeline) {
    Merge merge = new Merge(toMerge(), filters.filter(), kind, timeline);
    merge.checkLabels();
    traces.addAll(merge.traces);
    Profiles profiles = merge.profiles;
    Kind chosen = choose(kind, profiles.kinds());
    // One request may be too short for any CPU sample.
    if (kind == null
        && merge.isFilteredAway(chosen)
        && !Merge.isEmpty(profiles.of(Kind.REQUESTS))) {
      chosen = Kind.REQUESTS;
    }
    if (merge.isFilteredAway(chosen)) {
      throw merge.nothingKept(chosen);
    }
    long others = merge.files.stream().filter(file -> !BoxFile.isAlone(file)).count();
    sayWhatIsLeftOut(chosen, (int) others - merge.leftOut() - profiles.of(chosen).sources().size());
    return profiles.of(chosen);
  }

  /** One JVM that died before its first write must not spoil a fleet's merge. */
  public List<Path> toMerge() {
    Set<Object> seen = new HashSet<>();
    List<Path> empty = new ArrayList<>();
    List<Path> filled = new ArrayList<>();
    for (Path file : files) {
      if (seen.add(identity(file))) {
        (Files.isRegularFile(file) && file.toFile().length() == 0 ? empty : filled).add(file);
      }
    }
    if (filled.isEmpty()) {
      return empty;
    }
    if (!empty.isEmpty()) {
      String example = (empty.size() == 1 ? ": " : ", such as ") + empty.get(0);
      Terminal.error(Text.count(empty.size(), "empty file") + " left out" + example);
    }
    return filled;
  }

  /** The kind that was asked for, or the first that is present. */
  public static Kind choose(@Nullable Kind asked, List<Kind> present) {
    if (present.isEmpty()) {
      throw new BadInputException("a trace cannot be read from a pipe; save it first");
    }
    KindNames.check(asked, present);
    Kind chosen = asked != null ? asked : present.get(0);
    if (!present.contains(chosen)) {
      String choices = present.stream().map(Kind::id).collect(Collectors.joining("|"));
      throw new BadInputException(
          "no "
              + chosen.id()
              + " profile was recorded; use --kind "
              + choices
              + ", or record again");
    }
    return present.get(present.indexOf(chosen));
  }

  public static void sayWhatIsLeftOut(Kind chosen, int without) {
    if (without > 0) {
      Terminal.error(
          Text.count(without, "recording") + " with no " + chosen.id() + " profile left out");
    }
  }

  /** Refuses an output that cannot be written, or that would replace a recording. */
  public void checkOutput(Path output) {
    checkOutput(output, files);
  }

  public static void checkOutput(Path output, List<Path> files) {
    OutputFile.check(output);
    if (Files.exists(output)) {
      if (files.stream().map(Inputs::identity).anyMatch(identity(output)::equals)) {
        throw OutputFile.refused(output, "it is an input");
      }
      if (output.toFile().length() > 0 && BoreReader.isRecording(output)) {
        throw OutputFile.refused(output, "it is a recording");
      }
    }
  }

  /**
   * Whether the JVM that made a recording still has it open. One on another host cannot be seen. A
   * pid alone proves nothing, since it may have been reused.
   */
  public static boolean isBeingRecorded(Path file) {
    try {
      long pid = Long.parseLong(BoreReader.properties(file).getOrDefault(Bore.PID, "0"));
      try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
        return descriptors.map(Inputs::identity).anyMatch(identity(file)::equals);
      }
    } catch (BadInputException | NumberFormatException | IOException | UncheckedIOException e) {
      return false;
    }
  }

  /** Equal for all the names of one file. */
  public static Object identity(Path file) {
    try {
      return Objects.requireNonNullElse(
          Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    } catch (IOException e) {
      // Reading it will say what is wrong.
      return file;
    }
  }
}
