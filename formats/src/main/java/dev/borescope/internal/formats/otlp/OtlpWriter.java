package dev.borescope.internal.formats.otlp;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.borescope.internal.formats.foreign.Export;
import dev.borescope.internal.formats.foreign.Services;
import dev.borescope.internal.formats.foreign.SpanLabels;
import dev.borescope.internal.formats.foreign.Sum;
import dev.borescope.internal.formats.pprof.Pprof;
import dev.borescope.internal.formats.proto.Message;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Span;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Writes OpenTelemetry's profiles: a resource for each recording, and a profile for each type of
 * value. A sample is one sum without times, since Pyroscope refuses one with several values. Only
 * the dictionary stays in memory, and is written last.
 */
public final class OtlpWriter implements Export {
  private final OutputStream out;
  private final Dictionary dictionary;

  public OtlpWriter(OutputStream out) throws IOException {
    this.out = out;
    dictionary = new Dictionary();
  }

  @Override
  public void add(Profiles recording, List<Kind> kinds) throws IOException {
    Message scope = scope();
    for (Kind kind : kinds) {
      Profile profile = recording.of(kind);
      addProfiles(scope, profile, profile.sources().get(0), Sum.of(profile, Map.of()));
    }
    write(recording.of(kinds.get(0)).sources().get(0), scope);
  }

  /** Adds some of a profile's sums, as those of a source. */
  public void add(Profile profile, Source source, List<Sum> sums) throws IOException {
    Message scope = scope();
    addProfiles(scope, profile, source, sums);
    write(source, scope);
  }

  @Override
  public void finish() throws IOException {
    new Message().message(Otlp.DICTIONARY, dictionary.toMessage()).writeTo(out);
  }

  private static Message scope() throws IOException {
    return new Message().message(Otlp.SCOPE, new Message().text(Otlp.SCOPE_NAME, "borescope"));
  }

  private void write(Source source, Message scope) throws IOException {
    Map<String, Label> labels = new TreeMap<>();
    Consumer<Label> put = label -> labels.put(label.key(), label);
    if (source.pid() > 0) {
      put.accept(new Label("process.pid", Long.toString(source.pid()), ""));
    }
    if (!source.jvm().isEmpty()) {
      put.accept(new Label("process.runtime.description", source.jvm()));
    }
    source.labels().forEach((key, value) -> put.accept(new Label(key, value)));
    // Pyroscope would find this key twice.
    labels.remove("service_name");
    put.accept(new Label("service.name", Services.nameOf(source)));
    Message resource = new Message();
    for (Label label : labels.values()) {
      resource.message(
          Otlp.RESOURCE_ATTRIBUTE,
          new Message().text(Otlp.KEY, label.key()).message(Otlp.VALUE, Dictionary.valueOf(label)));
    }
    Message all =
        new Message().message(Otlp.RESOURCE, resource).message(Otlp.SCOPE_PROFILES, scope);
    new Message().message(Otlp.RESOURCE_PROFILES, all).writeTo(out);
  }

  private void addProfiles(Message scope, Profile profile, Source source, List<Sum> sums)
      throws IOException {
    Kind kind = profile.kind();
    Pprof.Types types = Pprof.typesOf(kind);
    Message valueType = valueType(types.value(), Pprof.unitOf(kind));
    Message values = heading(valueType, valueType, source);
    // The count of samples at an interval follows from their time.
    boolean hasCounts =
        !kind.hasInterval()
            && kind.unit() != Kind.Unit.COUNT
            && sums.stream().anyMatch(it -> it.count() > 0);
    Message counts =
        hasCounts ? heading(valueType(types.count(), Pprof.COUNT), valueType, source) : null;
    Map<Integer, Integer> stacks = new HashMap<>();
    for (Sum sum : sums) {
      Integer stack = stacks.get(sum.stack());
      if (stack == null) {
        stack = dictionary.stack(profile.stacks(), sum.stack());
        stacks.put(sum.stack(), stack);
      }
      values.message(Otlp.SAMPLE, sample(stack, sum.labels(), sum.value()));
      if (counts != null) {
        counts.message(Otlp.SAMPLE, sample(stack, sum.labels(), sum.count()));
      }
    }
    scope.message(Otlp.PROFILE, values);
    if (counts != null) {
      scope.message(Otlp.PROFILE, counts);
    }
  }

  /** Pyroscope names a profile after its period's type, so every one has a period. */
  private Message heading(Message sampleType, Message periodType, Source source)
      throws IOException {
    Message profile =
        new Message()
            .message(Otlp.SAMPLE_TYPE, sampleType)
            .fixed(Otlp.TIME, source.startNanos())
            .number(Otlp.DURATION, source.durationNanos())
            .message(Otlp.PERIOD_TYPE, periodType)
            .number(Otlp.PERIOD, Math.max(1, source.intervalNanos()));
    List<String> comments = new ArrayList<>(source.warnings());
    if (source.safepointBiased()) {
      comments.add(Pprof.BIASED);
    }
    return comments.isEmpty()
        ? profile
        : profile.numbers(
            Otlp.PROFILE_ATTRIBUTES, dictionary.array("pprof.profile.comment", comments));
  }

  private Message sample(int stack, LabelSet labels, long value) throws IOException {
    Span span = SpanLabels.spanIn(labels);
    Map<String, List<Label>> byKey =
        labels.labels().stream()
            .filter(it -> span == null || !SpanLabels.KEYS.contains(it.key()))
            .map(
                it ->
                    it.key().equals(LabelQuery.THREAD)
                        ? new Label("thread.name", it.value(), it.unit())
                        : it)
            .collect(groupingBy(Label::key, LinkedHashMap::new, toList()));
    LongStream.Builder attributes = LongStream.builder();
    for (List<Label> ofKey : byKey.values()) {
      attributes.add(dictionary.attribute(ofKey));
    }
    return new Message()
        .number(Otlp.SAMPLE_STACK, stack)
        .numbers(Otlp.SAMPLE_ATTRIBUTES, attributes.build().toArray())
        .number(Otlp.SAMPLE_LINK, span == null ? 0 : dictionary.link(span))
        .numbers(Otlp.SAMPLE_VALUES, value);
  }

  /** Pyroscope refuses a type with a hyphen. */
  private Message valueType(String type, String unit) throws IOException {
    return new Message()
        .number(Otlp.TYPE, dictionary.string(type.replace('-', '_')))
        .number(Otlp.UNIT, dictionary.string(unit));
  }
}
