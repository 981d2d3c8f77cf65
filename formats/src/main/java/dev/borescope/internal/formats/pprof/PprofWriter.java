package dev.borescope.internal.formats.pprof;

import dev.borescope.internal.formats.foreign.Export;
import dev.borescope.internal.formats.foreign.KindText;
import dev.borescope.internal.formats.foreign.Sum;
import dev.borescope.internal.formats.proto.Message;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.PairIndex;
import dev.borescope.internal.model.stacks.StackTree;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;

/**
 * Writes one kind of profile for pprof, gzipped. A sample's labels are its own, its thread, its
 * recording's and, if there is a timeline, its span. Memory grows with distinct pairs of a stack
 * and labels.
 */
public final class PprofWriter implements Export {
  private static final int BUFFER_LENGTH = 64 << 10;

  /** How the name of a function without a symbol ends. */
  private static final Pattern UNNAMED = Pattern.compile("\\+0x(\\p{XDigit}{1,8})$");

  private final OutputStream stream;
  private final Map<Mapping, Integer> mappings = new HashMap<>();
  private final StackTree stacks = new StackTree();
  private final Map<LabelSet, Integer> labelSets = new LinkedHashMap<>();
  private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));
  private final List<Source> sources = new ArrayList<>();

  /** Pairs of a stack and a set of labels. */
  private final PairIndex rows = new PairIndex();

  /** A count and a value for each row. */
  private long[] sums = new long[512];

  private Kind kind = Kind.CPU;
  private boolean isForPyroscope;

  /** A library, or else a kind of frame. */
  private record Mapping(String file, String buildId) {}

  public PprofWriter(OutputStream stream) {
    this.stream = stream;
  }

  /** Pyroscope files a profile under its period's type too, and refuses a type with a hyphen. */
  public static PprofWriter forPyroscope(OutputStream stream) {
    PprofWriter writer = new PprofWriter(stream);
    writer.isForPyroscope = true;
    return writer;
  }

  /** Takes the first of the kinds, which must be the same each time. */
  @Override
  public void add(Profiles recording, List<Kind> kinds) {
    Profile profile = recording.of(kinds.get(0));
    add(profile, profile.sources(), Sum.of(profile, profile.sources().get(0).labels()));
  }

  /** Adds some of a profile's sums, as those of a source. */
  public void add(Profile profile, Source source, List<Sum> some) {
    add(profile, List.of(source), some);
  }

  private void add(Profile profile, List<Source> from, List<Sum> some) {
    kind = profile.kind();
    sources.addAll(from);
    Map<Integer, Integer> copies = new HashMap<>();
    for (Sum sum : some) {
      int stack = copies.computeIfAbsent(sum.stack(), it -> stacks.add(profile.stacks().path(it)));
      int at =
          2 * rows.add(stack, labelSets.computeIfAbsent(sum.labels(), absent -> labelSets.size()));
      if (at == sums.length) {
        sums = Arrays.copyOf(sums, 2 * at);
      }
      sums[at] += sum.count();
      sums[at + 1] += sum.value();
    }
  }

  /** Samples come last, so that a file that is cut off still gives some. */
  @Override
  public void finish() throws IOException {
    GZIPOutputStream gzip = new GZIPOutputStream(stream, BUFFER_LENGTH);
    OutputStream out = new BufferedOutputStream(gzip, BUFFER_LENGTH);
    heading().writeTo(out);
    writeLocations(out);
    List<LabelSet> sets = List.copyOf(labelSets.keySet());
    for (LabelSet set : sets) {
      for (Label label : set.labels()) {
        indexOf(label.key());
        indexOf(Objects.requireNonNullElse(label.unit(), label.value()));
      }
    }
    for (String text : strings.keySet()) {
      new Message().text(Pprof.STRING, text).writeTo(out);
    }
    for (int row = 0; row < rows.size(); row++) {
      new Message().message(Pprof.SAMPLE, sample(row, sets.get(rows.second(row)))).writeTo(out);
    }
    out.flush();
    gzip.finish();
  }

  private Message heading() throws IOException {
    Pprof.Types types = Pprof.typesOf(kind);
    Message heading =
        new Message()
            .message(Pprof.SAMPLE_TYPE, valueType(types.count(), Pprof.COUNT))
            .message(Pprof.SAMPLE_TYPE, valueType(types.value(), Pprof.unitOf(kind)));
    long interval =
        sources.stream().mapToLong(Source::intervalNanos).filter(it -> it > 0).min().orElse(0);
    if (interval > 0) {
      heading.message(Pprof.PERIOD_TYPE, valueType(types.value(), Pprof.NANOSECONDS));
      heading.number(Pprof.PERIOD, interval);
    } else if (isForPyroscope) {
      heading.message(
          Pprof.PERIOD_TYPE,
          kind.unit() == Kind.Unit.BYTES
              ? valueType("space", "bytes")
              : valueType(types.count(), Pprof.COUNT));
    }
    List<Source> dated = sources.stream().filter(it -> it.start().isAfter(Instant.EPOCH)).toList();
    if (!dated.isEmpty()) {
      long start = dated.stream().mapToLong(Source::startNanos).min().orElseThrow();
      long end =
          dated.stream().mapToLong(it -> it.startNanos() + it.durationNanos()).max().orElseThrow();
      heading.number(Pprof.TIME, start).number(Pprof.DURATION, end - start);
    }
    List<String> comments = new ArrayList<>();
    comments.add(Pprof.WALKS + sources.stream().mapToLong(Source::walks).sum());
    if (!Pprof.KNOWN.containsKey(kind)) {
      comments.add(Pprof.KIND + KindText.of(kind));
    }
    if (sources.stream().anyMatch(Source::safepointBiased)) {
      comments.add(Pprof.BIASED);
    }
    sources.stream()
        .flatMap(source -> source.warnings().stream())
        .distinct()
        .forEach(warning -> comments.add(Pprof.WARNING + warning));
    return heading.numbers(Pprof.COMMENT, comments.stream().mapToLong(this::indexOf).toArray());
  }

  /** A location's id is its frame's number plus one. pprof names a profile by its first mapping. */
  private void writeLocations(OutputStream out) throws IOException {
    mappingId(new Mapping(sources.stream().map(Source::program).findFirst().orElse(""), ""), out);
    Map<Method, Integer> functions = new HashMap<>();
    int id = 0;
    for (Frame frame : stacks.frames()) {
      Method method = frame.method();
      if (functions.putIfAbsent(method, functions.size() + 1) == null) {
        new Message().message(Pprof.FUNCTION, function(functions.size(), method)).writeTo(out);
      }
      boolean isInLibrary = frame.kind() == FrameKind.NATIVE && !method.file().isEmpty();
      Mapping mapping =
          isInLibrary
              ? new Mapping(method.file(), method.descriptor())
              : new Mapping(Pprof.mappingOf(frame.kind()), "");
      Matcher offset = UNNAMED.matcher(isInLibrary ? method.name() : "");
      Message line =
          new Message()
              .number(Pprof.LINE_FUNCTION, functions.getOrDefault(method, 0))
              .number(Pprof.LINE_NUMBER, frame.line());
      Message location =
          new Message()
              .number(Pprof.ID, ++id)
              .number(Pprof.LOCATION_MAPPING, mappingId(mapping, out))
              .number(
                  Pprof.LOCATION_ADDRESS, offset.find() ? Long.parseLong(offset.group(1), 16) : 0)
              .message(Pprof.LOCATION_LINE, line);
      new Message().message(Pprof.LOCATION, location).writeTo(out);
    }
  }

  /**
   * Writes one that is new. Each begins at zero, so an address is an offset in its library. Without
   * the flag, pprof would look for a binary to take names from.
   */
  private int mappingId(Mapping mapping, OutputStream out) throws IOException {
    if (mappings.putIfAbsent(mapping, mappings.size() + 1) == null) {
      Message fields =
          new Message()
              .number(Pprof.ID, mappings.size())
              .number(Pprof.MAPPING_LIMIT, mapping.buildId().isEmpty() ? 0 : 1L << Integer.SIZE)
              .number(Pprof.MAPPING_FILE, indexOf(mapping.file()))
              .number(Pprof.MAPPING_BUILD_ID, indexOf(mapping.buildId()))
              .number(Pprof.MAPPING_HAS_FUNCTIONS, 1);
      new Message().message(Pprof.MAPPING, fields).writeTo(out);
    }
    return mappings.getOrDefault(mapping, 0);
  }

  /** If the two names were equal, pprof would take {@code <init>} for a template and drop it. */
  private Message function(int id, Method method) throws IOException {
    String name = method.qualifiedName();
    return new Message()
        .number(Pprof.ID, id)
        .number(Pprof.FUNCTION_NAME, indexOf(name))
        .number(
            Pprof.FUNCTION_SYSTEM_NAME,
            indexOf(
                method.className().isEmpty() || method.descriptor().isEmpty()
                    ? ""
                    : name + method.descriptor()))
        .number(Pprof.FUNCTION_FILE, indexOf(method.file()));
  }

  private Message sample(int row, LabelSet labels) throws IOException {
    LongStream.Builder locations = LongStream.builder();
    for (int node = rows.first(row); node != StackTree.ROOT; node = stacks.parent(node)) {
      locations.add(stacks.frameId(node) + 1L);
    }
    Message sample =
        new Message()
            .numbers(Pprof.SAMPLE_LOCATIONS, locations.build().toArray())
            .numbers(Pprof.SAMPLE_VALUES, sums[2 * row], sums[2 * row + 1]);
    for (Label label : labels.labels()) {
      sample.message(Pprof.SAMPLE_LABEL, label(label));
    }
    return sample;
  }

  private Message label(Label label) throws IOException {
    Message keyed = new Message().number(Pprof.LABEL_KEY, indexOf(label.key()));
    String unit = label.unit();
    return unit == null
        ? keyed.number(Pprof.LABEL_TEXT, indexOf(label.value()))
        : keyed
            .number(Pprof.LABEL_NUMBER, Long.parseLong(label.value()))
            .number(Pprof.LABEL_UNIT, indexOf(unit));
  }

  private Message valueType(String type, String unit) throws IOException {
    return new Message()
        .number(Pprof.TYPE, indexOf(isForPyroscope ? type.replace('-', '_') : type))
        .number(Pprof.UNIT, indexOf(unit));
  }

  private int indexOf(String text) {
    return strings.computeIfAbsent(text, absent -> strings.size());
  }
}
