package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.foreign.FrameNames;
import dev.borescope.internal.formats.jfr.Jfr;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/**
 * Translates one chunk's threads, stacks, labels and classes. The parser gives one object for each
 * of its constants, equal only to itself, so each is translated once.
 */
final class Places {
  /** A conversion gives each sample its recording's labels, since the next chunk's may differ. */
  private final Map<String, String> labels;

  private final StackTree stacks;
  private final Threads threads;
  private final Settings.Writer writer;
  private final Map<Long, String> endpoints;
  private final Map<Long, List<ValueDescriptor>> labelFields = new HashMap<>();
  private final Map<Key, Place> places = new HashMap<>();
  private final Map<RecordedStackTrace, List<Frame>> traces = new HashMap<>();
  private final Map<RecordedMethod, Method> javaMethods = new HashMap<>();
  private final Map<RecordedMethod, Method> functions = new HashMap<>();
  private final Map<RecordedClass, String> classes = new HashMap<>();

  private record Key(@Nullable RecordedThread thread, @Nullable RecordedStackTrace trace) {}

  private record Place(ThreadIdentity thread, int stack) {}

  Places(Profiles profiles, Threads threads, Settings settings) {
    this.stacks = profiles.stacks();
    this.threads = threads;
    this.writer = settings.writer;
    endpoints = settings.endpoints;
    labels = profiles.query().keepsEveryValue() ? settings.labels : Map.of();
  }

  /** When and where an event happened, as a sample that is worth nothing yet. */
  Sample sample(Kind kind, RecordedEvent event, String ownLabel) {
    Place place =
        places.computeIfAbsent(
            new Key(threadOf(event), event.getStackTrace()),
            key -> {
              ThreadIdentity thread = threads.identityOf(key.thread());
              return new Place(
                  thread, stacks.add(FrameNames.withMarkers(framesOf(event), thread.name())));
            });
    LabelSet all = labelsOf(event, new Label(kind.labelKey(), ownLabel));
    return new Sample(kind, ChunkEvents.startOf(event), place.thread(), place.stack(), all, 0, 0);
  }

  /** The same with some other stack. */
  Sample sample(Kind kind, RecordedEvent event, List<Frame> rootFirst) {
    ThreadIdentity thread = threads.identityOf(threadOf(event));
    LabelSet all = labelsOf(event, new Label(kind.labelKey(), ""));
    return new Sample(kind, ChunkEvents.startOf(event), thread, stacks.add(rootFirst), all, 0, 0);
  }

  Frame threadMarker(RecordedEvent event) {
    return Frame.thread(threads.identityOf(threadOf(event)).name());
  }

  /** Root first. */
  List<Frame> framesOf(RecordedEvent event) {
    RecordedStackTrace trace = event.getStackTrace();
    return trace == null ? List.of() : traces.computeIfAbsent(trace, this::translate);
  }

  /** Empty for none. */
  String typeName(@Nullable RecordedClass type) {
    return type == null ? "" : classes.computeIfAbsent(type, it -> Jfr.typeName(it.getName()));
  }

  Method javaMethod(RecordedMethod method) {
    return javaMethods.computeIfAbsent(
        method,
        it -> {
          String descriptor = Objects.requireNonNullElse(it.getDescriptor(), "");
          return new Method(
              typeName(it.getType()),
              nameOf(it),
              descriptor.equals(Jfr.NO_DESCRIPTOR) ? "" : descriptor,
              "");
        });
  }

  private LabelSet labelsOf(RecordedEvent event, Label own) {
    List<Label> all = new ArrayList<>(List.of(own));
    if (writer == Settings.Writer.BORESCOPE) {
      for (ValueDescriptor field :
          labelFields.computeIfAbsent(
              event.getEventType().getId(), absent -> labelFieldsOf(event))) {
        String value = ChunkEvents.textOf(event, field.getName());
        all.add(new Label(Objects.requireNonNullElse(field.getLabel(), ""), value));
      }
    }
    if (!endpoints.isEmpty() && event.hasField("localRootSpanId")) {
      all.add(
          new Label(
              RequestLabels.ENDPOINT,
              endpoints.getOrDefault(event.getLong("localRootSpanId"), "")));
    }
    LabelSet set = LabelSet.of(all);
    for (Map.Entry<String, String> label : labels.entrySet()) {
      set = set.get(label.getKey()).isEmpty() ? set.with(label.getKey(), label.getValue()) : set;
    }
    return set;
  }

  private static List<ValueDescriptor> labelFieldsOf(RecordedEvent event) {
    return event.getFields().stream()
        .filter(it -> it.getName().startsWith(Jfr.LABEL_FIELD))
        .toList();
  }

  private List<Frame> translate(RecordedStackTrace trace) {
    List<Frame> frames = new ArrayList<>();
    for (RecordedFrame frame : trace.getFrames()) {
      frames.add(translate(frame));
    }
    // Datadog also marks a stack that merely has no Java frame.
    if (trace.isTruncated()
        && (writer != Settings.Writer.DATADOG
            || frames.stream().anyMatch(it -> it.kind().isJava()))) {
      frames.add(Frame.broken("cut at depth " + frames.size()));
    }
    Collections.reverse(frames);
    return frames;
  }

  private Frame translate(RecordedFrame frame) {
    RecordedMethod method = frame.getMethod();
    if (method == null) {
      return new Frame(new Method("", "(unknown method)", "", ""), Frame.NO_LINE, FrameKind.NATIVE);
    }
    FrameKind kind =
        switch (Objects.requireNonNullElse(frame.getType(), "")) {
          case "Interpreted" -> FrameKind.INTERPRETED;
          case "C1 compiled" -> FrameKind.C1;
          // The JDK does not say which compiler it was.
          case "JIT compiled" -> writer == Settings.Writer.JDK ? FrameKind.JAVA : FrameKind.C2;
          case "Inlined" -> FrameKind.INLINED;
          case "Native" ->
              writer == Settings.Writer.ASYNC_PROFILER || writer == Settings.Writer.DATADOG
                  ? FrameKind.NATIVE
                  : FrameKind.NATIVE_METHOD;
          case "C++", "Kernel" -> FrameKind.NATIVE;
          default -> FrameKind.JAVA;
        };
    if (kind.isJava() && !typeName(method.getType()).isEmpty()) {
      return new Frame(javaMethod(method), Math.max(Frame.NO_LINE, frame.getLineNumber()), kind);
    }
    Method function =
        functions.computeIfAbsent(
            method, it -> DisplayNames.of(new Method("", nameOf(it), "", typeName(it.getType()))));
    return new Frame(function, Frame.NO_LINE, FrameKind.NATIVE);
  }

  private static @Nullable RecordedThread threadOf(RecordedEvent event) {
    return event.hasField("sampledThread") ? event.getThread("sampledThread") : event.getThread();
  }

  private static String nameOf(RecordedMethod method) {
    return Objects.requireNonNullElse(method.getName(), "");
  }
}
