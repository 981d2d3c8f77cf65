package dev.borescope.internal.formats.pprof;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.formats.foreign.FrameNames;
import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.foreign.SpanLabels;
import dev.borescope.internal.formats.proto.Fields;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads pprof's profiles. The whole file is held, unpacked, since names may follow their uses. */
public final class PprofReader {
  private static final int MAX_BYTES = 256 << 20;
  private static final long MAX_DURATION_NANOS = Duration.ofDays(10 * 365).toNanos();
  private static final String ASYNC_PROFILER = "Produced by async-profiler";

  private final Import imported;
  private final Tables tables;
  private final boolean fromAsyncProfiler;
  private final List<Column> columns;
  private final int valueCount;

  /** The keys that are never a recording's, even if every sample has the same value. */
  private final Set<String> samplesKeys = new HashSet<>(SpanLabels.KEYS);

  private PprofReader(Import imported, Tables tables, @Nullable Kind asked) throws IOException {
    this.imported = imported;
    this.tables = tables;
    fromAsyncProfiler = tables.comments().contains(ASYNC_PROFILER);
    columns = Column.of(tables, fromAsyncProfiler, asked);
    valueCount = tables.sampleTypes().size();
    columns.forEach(column -> samplesKeys.addAll(column.kind().labelKeys()));
  }

  /** The format has no magic number. But no text has a sample type, with its control characters. */
  public static boolean startsLikePprof(byte[] start) {
    try {
      for (Fields file = new Fields(start); file.nextWhole(); ) {
        if (file.field() == Pprof.SAMPLE_TYPE) {
          long[] type = file.flatMessage(Pprof.UNIT);
          return type[Pprof.TYPE] > 0 && type[Pprof.UNIT] > 0;
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  /** The kind is what to take samples as if the file does not say. */
  public static void readInto(
      Profiles profiles, @Nullable Kind kind, String name, BufferedInputStream in)
      throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES);
    if (in.read() >= 0) {
      throw new BadInputException(
          name + " unpacks to more than 256 MiB; make it smaller with pprof -proto");
    }
    Fields file = new Fields(bytes);
    try {
      Tables tables = new Tables(file);
      new PprofReader(new Import(profiles, name), tables, kind)
          .read(name, bytes, !file.isCutOff() && !InputFiles.isCutOff(in));
    } catch (IOException | ArithmeticException | IllegalArgumentException e) {
      throw new BadInputException(
          file.isCutOff() || InputFiles.isCutOff(in)
              ? name + " is cut off before the names of its functions; copy it again"
              : name + " is damaged (" + e.getMessage() + "); copy it again");
    }
  }

  private void read(String name, byte[] bytes, boolean complete) throws IOException {
    if (columns.isEmpty()) {
      throw new BadInputException(
          tables.sampleTypes().stream()
              .map(type -> type.type() + "/" + type.unit())
              .collect(
                  joining(
                      ", ",
                      name + " has only ",
                      fromAsyncProfiler
                          ? "; convert it with --total, or give the .jfr file"
                          : "; give a profile of CPU, wall time, memory or locks")));
    }
    Map<String, String> shared = sharedLabels(new Fields(bytes));
    imported.label(shared);
    for (Fields file = new Fields(bytes); file.nextWhole(); ) {
      if (file.field() == Pprof.SAMPLE) {
        readSample(file.message(), labelsOf(file.message()), shared);
      }
    }
    for (Column column : columns) {
      describe(column, complete);
    }
    imported.program = fromAsyncProfiler ? "" : tables.text(Math.max(0, tables.firstMappingFile));
    imported.start = Instant.EPOCH.plusNanos(Math.max(0, tables.time));
    // Some of Pyroscope's files have a date for their duration.
    imported.durationNanos =
        tables.duration > MAX_DURATION_NANOS ? 0 : Math.max(0, tables.duration);
    warnOfUnread();
    imported.complete = complete;
    imported.finish();
  }

  private void warnOfUnread() throws IOException {
    List<Tables.ValueType> types = tables.sampleTypes();
    String unread =
        IntStream.range(0, valueCount)
            .filter(
                index ->
                    columns.stream().noneMatch(it -> it.count() == index || it.value() == index))
            .mapToObj(types::get)
            // async-profiler gives the number of samples of every kind this name.
            .filter(type -> !fromAsyncProfiler || !type.type().equals("cpu"))
            .map(type -> type.type() + "/" + type.unit())
            .collect(joining(", "));
    if (!unread.isEmpty()) {
      imported.warnings.add("The file's values of " + unread + " are left out.");
    }
    List<Column> tlabs = columns.stream().filter(it -> it.isOfTlabs(types)).toList();
    if (tlabs.size() == 1) {
      imported
          .part(tlabs.get(0).kind())
          .warnings
          .add(
              "Pyroscope keeps allocations in and outside TLABs apart, and the file has only "
                  + types.get(tlabs.get(0).value()).type()
                  + ". Give the other file too, if there is one.");
    }
  }

  /** A label that every sample has is taken as the recording's, unless it is a kind's own. */
  private Map<String, String> sharedLabels(Fields file) throws IOException {
    Map<String, String> shared = null;
    while ((shared == null || !shared.isEmpty()) && file.nextWhole()) {
      if (file.field() == Pprof.SAMPLE) {
        Map<String, String> single = singleTexts(labelsOf(file.message()));
        shared = shared == null ? single : shared;
        shared.entrySet().retainAll(single.entrySet());
        shared.keySet().removeIf(key -> Labels.isReserved(key) || samplesKeys.contains(key));
      }
    }
    return shared == null ? Map.of() : shared;
  }

  private void readSample(Fields sample, List<Label> labels, Map<String, String> shared)
      throws IOException {
    LongStream.Builder locations = LongStream.builder();
    LongStream.Builder values = LongStream.builder();
    while (sample.next()) {
      switch (sample.field()) {
        case Pprof.SAMPLE_LOCATIONS -> sample.numbers(locations);
        case Pprof.SAMPLE_VALUES -> sample.numbers(values);
        default -> {}
      }
    }
    List<Frame> frames = new ArrayList<>();
    for (long location : locations.build().toArray()) {
      frames.addAll(tables.framesAt(location));
      if (frames.size() > FrameNames.MAX_DEPTH) {
        throw new IOException("a stack has more than 65,536 frames");
      }
    }
    if (fromAsyncProfiler && !columns.get(0).kind().hasInterval() && !frames.isEmpty()) {
      labels.add(new Label(LabelSet.CLASS, frames.remove(0).method().qualifiedName()));
    }
    Collections.reverse(frames);
    labels.removeIf(label -> shared.containsKey(label.key()));
    String thread = singleTexts(labels).getOrDefault(LabelQuery.THREAD, Profile.UNKNOWN_THREAD);
    labels.remove(new Label(LabelQuery.THREAD, thread));
    add(
        frames,
        Objects.requireNonNullElse(FrameNames.threadIn(thread), thread),
        LabelSet.of(labels),
        values.build().toArray());
  }

  private List<Label> labelsOf(Fields sample) throws IOException {
    List<Label> labels = new ArrayList<>();
    while (sample.next()) {
      if (sample.field() == Pprof.SAMPLE_LABEL) {
        labels.add(labelOf(sample.flatMessage(Pprof.LABEL_UNIT)));
      }
    }
    return labels;
  }

  /** As for pprof itself, one with neither text, number nor unit is empty. */
  private Label labelOf(long[] fields) throws IOException {
    String key = tables.text(fields[Pprof.LABEL_KEY]);
    long number = fields[Pprof.LABEL_NUMBER];
    return fields[Pprof.LABEL_TEXT] != 0 || (number | fields[Pprof.LABEL_UNIT]) == 0
        ? new Label(key, tables.text(fields[Pprof.LABEL_TEXT]))
        : new Label(key, Long.toString(number), tables.text(fields[Pprof.LABEL_UNIT]));
  }

  /** The keys that have one value, which is text. */
  private static Map<String, String> singleTexts(List<Label> labels) {
    Map<String, String> single = new HashMap<>();
    labels.forEach(it -> single.merge(it.key(), it.unit() == null ? it.value() : "", (a, b) -> ""));
    single.values().removeIf(String::isEmpty);
    return single;
  }

  private void add(List<Frame> frames, String thread, LabelSet labels, long[] values)
      throws IOException {
    if (values.length != valueCount) {
      throw new IOException("a sample has the wrong number of values");
    }
    if (LongStream.of(values).anyMatch(value -> value < 0)) {
      throw new IOException("a value is negative, as in a difference of two profiles");
    }
    int stack = imported.profiles.stacks().add(FrameNames.withMarkers(frames, thread));
    ThreadIdentity named = ThreadIdentity.named(thread);
    for (Column column : columns) {
      long count = column.count() < 0 ? 0 : values[column.count()];
      long value = Math.multiplyExact(values[column.value()], column.scale());
      imported.add(new Sample(column.kind(), Sample.NO_TIME, named, stack, labels, count, value));
    }
  }

  private void describe(Column column, boolean complete) throws IOException {
    Kind kind = column.kind();
    Import.Part part = imported.part(kind);
    long interval =
        column.assumed() ? column.scale() : kind.hasInterval() ? Column.intervalOf(tables) : 0;
    part.intervalNanos = interval;
    part.biased = tables.comments().contains(Pprof.BIASED);
    boolean stated = false;
    for (String comment : tables.comments()) {
      if (comment.startsWith(Pprof.WARNING)) {
        part.warnings.add(comment.substring(Pprof.WARNING.length()));
      } else if (complete && comment.matches(Pprof.WALKS + "\\d{1,15}")) {
        part.statedWalks = Long.parseLong(comment.substring(Pprof.WALKS.length()));
        stated = true;
      }
    }
    if (!stated) {
      estimateWalks(kind, part);
    }
    part.warnIf(
        column.assumed(),
        "The file has no interval, so samples are taken as 10 ms. Shares hold either way.");
    part.warnIf(!complete, "The file is cut off. This is what it holds.");
  }

  private static void estimateWalks(Kind kind, Import.Part part) {
    if (kind.hasInterval() && part.count() > 0) {
      part.walks = part.count();
    } else if (part.intervalNanos > 0) {
      part.walks = Math.max(part.rows(), part.value() / part.intervalNanos);
    } else if (!Kind.CALLS.equals(kind)) {
      part.walks = part.rows();
      part.warnIf(part.walks > 0 && !Kind.TIME.equals(kind), Source.UNKNOWN_WALKS);
    }
  }
}
