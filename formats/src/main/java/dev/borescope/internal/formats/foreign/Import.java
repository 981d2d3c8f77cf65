package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A file of another tool's format, while it is read. Its samples go to a {@link SampleSink}, and
 * what it says of itself becomes a {@link Source} for each of its kinds.
 */
public final class Import {
  public final Profiles profiles;
  public final String name;
  public String program = "";
  public String jvm = "";
  public Instant start = Instant.EPOCH;
  public long durationNanos;
  public boolean complete = true;

  /** Those that hold for every kind. */
  public final Set<String> warnings = new LinkedHashSet<>();

  private final Map<Kind, Part> parts = new TreeMap<>();
  private final List<Map<String, String>> recordings = new ArrayList<>();
  private SampleSink sink;
  private boolean isAdding;

  /** What the file has of one kind. */
  public static final class Part {
    public final Set<String> warnings = new LinkedHashSet<>();
    public long intervalNanos;
    public boolean biased;

    /** The stacks taken for the samples that were kept. */
    public long walks;

    /** Those that the file states for all of its samples, of which the kept get their share. */
    public long statedWalks;

    private final List<SampleSink.Tally> tallies = new ArrayList<>();
    private long rows;
    private double keptAmount;
    private double wholeAmount;

    private Part(SampleSink.Tally first) {
      tallies.add(first);
    }

    /** The sum of the kept samples' counts. */
    public long count() {
      return tallies.stream().mapToLong(SampleSink.Tally::count).reduce(0, Math::addExact);
    }

    public long value() {
      return tallies.stream().mapToLong(SampleSink.Tally::value).reduce(0, Math::addExact);
    }

    /** How many kept samples had a value. Each took at least one stack, which bounds the error. */
    public long rows() {
      return rows;
    }

    public void warnIf(boolean condition, String warning) {
      if (condition) {
        warnings.add(warning);
      }
    }

    private long keptWalks() {
      double share = keptAmount == wholeAmount ? 1 : keptAmount / wholeAmount;
      return walks + (long) Math.ceil(statedWalks * share);
    }
  }

  public Import(Profiles profiles, String name) {
    this.profiles = profiles;
    this.name = name;
    sink = new SampleSink(profiles, name);
  }

  /** Asking for it says that the file has this kind. */
  public Part part(Kind kind) {
    return parts.computeIfAbsent(kind, it -> new Part(sink.tally(it)));
  }

  public Map<Kind, Part> parts() {
    return parts;
  }

  /** Returns false if the query drops it. A span may be among its labels. */
  public boolean add(Sample sample) {
    boolean mayFall = sample.kind().shape() == Kind.Shape.LEVEL;
    if (sample.nanos() < 0 || (!mayFall && (sample.count() | sample.value()) < 0)) {
      throw new IllegalArgumentException("an amount is negative");
    }
    Part part = part(sample.kind());
    double amount = Math.abs((double) sample.value());
    part.wholeAmount += amount;
    isAdding = true;
    boolean kept = sink.add(SpanLabels.read(sample, profiles.query()));
    isAdding = false;
    if (kept && amount > 0) {
      part.keptAmount += amount;
      part.rows++;
    }
    return kept;
  }

  /** Whether {@link #add} failed half way, and left a sum that is too large or negative. */
  public boolean isSpoilt() {
    return isAdding;
  }

  /**
   * Gives the labels of the recording whose samples follow. A file may hold several recordings, and
   * its own labels are those that they share.
   */
  public void label(Map<String, String> labels) {
    if (recordings.isEmpty() || !labels.equals(recordings.get(recordings.size() - 1))) {
      recordings.add(labels);
      sink = new SampleSink(profiles, name);
      labels.forEach(sink::addLabel);
      parts.forEach((kind, part) -> part.tallies.add(sink.tally(kind)));
    }
  }

  public void finish() {
    Map<String, String> shared = new TreeMap<>(recordings.isEmpty() ? Map.of() : recordings.get(0));
    recordings.forEach(labels -> shared.entrySet().retainAll(labels.entrySet()));
    // For a filter, the others are those of samples.
    recordings.stream()
        .flatMap(labels -> labels.entrySet().stream())
        .filter(label -> !shared.containsKey(label.getKey()))
        .forEach(label -> profiles.seenLabels().add(label.getKey(), label.getValue()));
    parts.forEach(
        (kind, part) -> {
          part.warnings.addAll(warnings);
          part.warnings.addAll(part.tallies.get(0).warnings());
          profiles
              .of(kind)
              .addSource(
                  new Source(
                      name,
                      Source.NO_PID,
                      program,
                      jvm,
                      start,
                      durationNanos,
                      part.intervalNanos,
                      part.biased,
                      part.count(),
                      part.keptWalks(),
                      0,
                      0,
                      0,
                      complete,
                      part.warnings.stream().toList(),
                      shared));
        });
  }
}
