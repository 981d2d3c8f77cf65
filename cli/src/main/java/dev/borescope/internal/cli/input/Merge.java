package dev.borescope.internal.cli.input;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.gclog.GcLogs;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.SeenLabels;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.filter.Filter;
import dev.borescope.internal.recording.filter.FilteredCopy;
import dev.borescope.internal.recording.filter.Period;
import dev.borescope.internal.recording.filter.Where;
import dev.borescope.internal.recording.fleet.BoxFile;
import dev.borescope.internal.report.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some files, read through a filter into one set of profiles. */
public final class Merge {
  private static final long MAX_EVENTS = 5_000_000;
  private static final long HEAP_PER_EVENT = 250;
  private static final long SHORT_BYTES = 8 << 20;

  /** Those that it reads, which {@link BuildTools} picks from the ones given. */
  public final List<Path> files;

  public final Profiles profiles;
  public final List<History> traces = new ArrayList<>();

  private final Filter filter;
  private final @Nullable Kind kind;

  /** The kinds that had something before they were filtered. */
  private final Set<Kind> measured = new TreeSet<>();

  private final Set<String> told = new HashSet<>();

  private final RotatedFiles rotated;

  /** Each rotated set of GC logs is read as one file, in the place of its first. */
  private final Map<Path, List<Path>> rotatedLogs = new HashMap<>();

  /** Those of samples and recordings, kept or not. */
  private final SeenLabels labels = new SeenLabels();

  /** The files, in a message. */
  private final String what;

  private int leftOut;
  private boolean keptAny;

  private Period whole = Period.NEVER;

  /**
   * @param kind the one that the user named, if any
   * @param timeline null unless the caller needs times
   */
  public Merge(List<Path> files, Filter filter, @Nullable Kind kind, @Nullable Timeline timeline) {
    this(files, filter, kind, new Profiles(timeline, filter.query(false)));
    this.files.forEach(file -> add(file, profiles));
  }

  private Merge(List<Path> given, Filter filter, @Nullable Kind kind, Profiles profiles) {
    List<Path> kept = new ArrayList<>(BuildTools.leaveOut(given));
    for (List<Path> set : GcLogs.rotatedSets(kept)) {
      rotatedLogs.put(set.get(0), set);
      kept.removeAll(new HashSet<>(set.subList(1, set.size())));
    }
    this.files = kept;
    this.filter = filter;
    this.kind = kind;
    this.profiles = profiles;
    this.rotated = new RotatedFiles(files);
    this.what = files.size() == 1 ? files.get(0).toString() : "the " + files.size() + " files";
    if (filter.hasRange() && files.size() > 1) {
      files.forEach(this::measure);
    }
  }

  /** For a caller that will {@link #add} each of its {@link #files} to profiles of its own. */
  public static Merge apart(List<Path> files, Filter filter, @Nullable Kind kind) {
    return new Merge(files, filter, kind, new Profiles());
  }

  /** Bounded, so that merging a fleet's recordings stays within the heap. */
  public static Timeline boundedTimeline() {
    return new Timeline(Math.min(MAX_EVENTS, Runtime.getRuntime().maxMemory() / HEAP_PER_EVENT));
  }

  /**
   * Times explain slow calls and requests, and tell warming up from what follows. Null for large
   * files with neither of the first two, in which warming up counts for little.
   */
  public static @Nullable Timeline timelineForFindings(List<Path> files) {
    boolean areShort =
        files.stream().allMatch(Files::isRegularFile)
            && files.stream().mapToLong(file -> file.toFile().length()).sum() < SHORT_BYTES
            && files.stream().allMatch(BoreReader::isRecording);
    return areShort || files.stream().anyMatch(file -> Traces.hasTrace(file) || hasRequests(file))
        ? boundedTimeline()
        : null;
  }

  private static boolean hasRequests(Path file) {
    return Files.isRegularFile(file)
        && BoreReader.isRecording(file)
        && BoreReader.properties(file).getOrDefault(Bore.KINDS, "").contains(Kind.REQUESTS.id());
  }

  /** The profiles must have the filter's query. */
  public void add(Path file, Profiles into) {
    long end =
        filter.hasRange() && whole.nanos() > 0 ? filter.rangeWithin(whole).to() : Long.MAX_VALUE;
    Runnable settle = rotated.beforeReading(file, into, end);
    if (filter.keepsAll()) {
      traces.addAll(read(file, into));
      keptAny = true;
    } else {
      readFiltered(file, into);
    }
    settle.run();
    Timeline timeline = into.timeline();
    if (timeline != null && BoxFile.isAlone(file)) {
      timeline.join(
          file.toString(),
          BoxFile.sampledBeside(file, files).stream().map(Path::toString).toList());
    }
  }

  /** How many files {@code --where} has left out whole. */
  public int leftOut() {
    return leftOut;
  }

  /** Once every file is read, refuses a key that none has, and a filter that keeps no file. */
  public void checkLabels(Merge... others) {
    SeenLabels all = new SeenLabels();
    Stream.concat(Stream.of(this), Stream.of(others)).forEach(it -> all.addAll(it.labels));
    all.add(LabelQuery.THREAD, "");
    for (String key : Stream.concat(keysTested(), Stream.ofNullable(filter.by())).toList()) {
      if (!all.keys().contains(key)) {
        throw new BadInputException(
            "nothing has the label '" + key + "'; give one of " + String.join(", ", all.keys()));
      }
    }
    if (leftOut > 0 && !keptAny) {
      throw new BadInputException(filter + " keeps nothing of " + what + widen());
    }
  }

  private Stream<String> keysTested() {
    return filter.where().stream().map(Where::key).distinct();
  }

  private String widen() {
    String star = filter.where().isEmpty() ? "" : ", as with *";
    return keysTested().map(key -> "; " + valuesOf(key)).collect(joining())
        + "; widen the filter"
        + star;
  }

  private String valuesOf(String key) {
    Set<String> values = labels.valuesOf(key);
    String verb = values.size() < SeenLabels.MAX_VALUES ? " is " : " has values such as ";
    return values.isEmpty() ? "it has no " + key : key + verb + String.join(" | ", values);
  }

  /** Whether a profile is empty only because of the filter. */
  public boolean isFilteredAway(Kind chosen) {
    return (measured.contains(chosen) || !filter.where().isEmpty()) && isEmpty(profiles.of(chosen));
  }

  public BadInputException nothingKept(Kind chosen) {
    String length = filter.hasRange() ? ", which lasts " + Text.duration(whole.nanos()) : "";
    // The label may be another kind's.
    String others =
        profiles.kinds().stream()
            .filter(it -> !isEmpty(profiles.of(it)))
            .map(Kind::id)
            .collect(joining("|"));
    String advice =
        others.isEmpty() || filter.where().isEmpty() ? widen() : "; use --kind " + others;
    return new BadInputException(
        filter + " keeps nothing of the " + chosen.id() + " profile" + length + advice);
  }

  /** A range may count from the start of the first file or the end of the last. */
  private void measure(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadInputException(
          file
              + " is not a regular file, and a range over several reads each twice; save it first");
    }
    Profiles one = new Profiles(null, filter.query(false));
    readInto(one, file);
    cover(FilteredCopy.keptSources(one));
  }

  private void cover(List<Source> sources) {
    whole = sources.stream().map(Period::of).reduce(whole, Period::union);
  }

  /** Returns the file's trace, if it has one. */
  private List<History> read(Path file, Profiles into) {
    Map<Kind, Integer> before =
        into.kinds().stream().collect(toMap(it -> it, it -> into.of(it).sources().size()));
    History trace = readInto(into, file);
    if (filter.by() != null || !filter.where().isEmpty()) {
      labels.addAll(into.seenLabels());
      into.kinds().stream()
          .flatMap(it -> into.of(it).sources().stream().skip(before.getOrDefault(it, 0)))
          .forEach(source -> source.labels().forEach(labels::add));
    }
    return trace == null ? List.of() : List.of(trace);
  }

  private @Nullable History readInto(Profiles into, Path file) {
    List<Path> set = rotatedLogs.get(file);
    if (set == null) {
      return Traces.readInto(into, file, kind);
    }
    GcLogs.readInto(into, set);
    return null;
  }

  private void readFiltered(Path file, Profiles into) {
    boolean needsTimes = filter.hasRange() || into.timeline() != null;
    Profiles one = new Profiles(needsTimes ? new Timeline() : null, into.query());
    List<History> trace = read(file, one);
    List<Source> kept = FilteredCopy.keptSources(one);
    if (kept.isEmpty()) {
      leftOut += one.kinds().isEmpty() ? 0 : 1;
      return;
    }
    keptAny = true;
    traces.addAll(trace);
    one.kinds().stream().filter(it -> !isEmpty(one.of(it))).forEach(measured::add);
    cover(kept);
    Kind wanted = kind == null ? one.kinds().get(0) : kind;
    Filter spelled = filter.spelledFor(one.stacks(), this::tellOnce);
    if (new FilteredCopy(spelled, whole, one, into).run().contains(wanted)) {
      throw new BadInputException(
          "the "
              + wanted.id()
              + " profile of "
              + file
              + " has no times; leave out --from and --to");
    }
  }

  private void tellOnce(String line) {
    if (told.add(line)) {
      Terminal.error(line);
    }
  }

  public static boolean isEmpty(Profile profile) {
    return IntStream.range(0, profile.rowCount()).allMatch(row -> profile.value(row) == 0);
  }
}
