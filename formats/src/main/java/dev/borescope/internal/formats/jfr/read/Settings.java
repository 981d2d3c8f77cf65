package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;
import static java.util.stream.Collectors.toMap;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.values.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Who wrote a chunk, and how it was sampled. The JDK may say so after the samples. */
final class Settings {
  enum Writer {
    JDK,
    ASYNC_PROFILER,
    DATADOG,
    BORESCOPE
  }

  final Writer writer;

  /** Those of the chunk's recording. */
  final Map<String, String> labels = new HashMap<>();

  /** By an event's name, a '#' and the setting's name. */
  private final Map<String, String> values = new HashMap<>();

  /** The types of the events that it has. Not all, unless the JDK or Datadog wrote it. */
  private final Set<String> present = new HashSet<>();

  /** Datadog's, by the id of a request's outermost span. */
  final Map<Long, String> endpoints = new HashMap<>();

  Settings(Path chunk) throws IOException {
    try (RecordingFile file = new RecordingFile(chunk)) {
      Map<Long, String> names =
          file.readEventTypes().stream()
              .collect(toMap(EventType::getId, EventType::getName, (a, b) -> a));
      writer = writerOf(Set.copyOf(names.values()));
      boolean comeFirst = writer == Writer.ASYNC_PROFILER || writer == Writer.BORESCOPE;
      while (file.hasMoreEvents()) {
        RecordedEvent event = file.readEvent();
        String type = event.getEventType().getName();
        present.add(type);
        switch (type) {
          case "jdk.ActiveSetting" ->
              values.put(
                  names.get(event.getLong("id")) + "#" + textOf(event, "name"),
                  textOf(event, "value"));
          case "borescope.Label" -> labels.put(textOf(event, "key"), textOf(event, "value"));
          case "datadog.Endpoint" ->
              endpoints.put(event.getLong("localRootSpanId"), textOf(event, "endpoint"));
          default -> {
            if (comeFirst && event.hasField("stackTrace")) {
              return;
            }
          }
        }
      }
    }
  }

  private static Writer writerOf(Set<String> types) {
    if (types.contains("borescope.Property")) {
      return Writer.BORESCOPE;
    } else if (!types.contains("profiler.Log")) {
      return Writer.JDK;
    }
    return types.contains(DatadogEvents.CPU) ? Writer.DATADOG : Writer.ASYNC_PROFILER;
  }

  boolean has(String event) {
    return present.contains(event);
  }

  /** A file need not have its settings. */
  boolean isOn(String event) {
    return isEnabled(event) || has(event);
  }

  boolean isThrottled(String event) {
    return text(event, "throttle").contains("/");
  }

  /** Empty if it is not set. */
  String text(String event, String setting) {
    return values.getOrDefault(event + "#" + setting, "");
  }

  boolean isEnabled(String event) {
    return text(event, "enabled").equals("true");
  }

  /** Zero unless the setting is a time. async-profiler leaves out the unit. */
  long nanos(String event, String setting) {
    String text = text(event, setting);
    try {
      return Durations.parseNanos(text.matches("\\d+") ? text + "ns" : text);
    } catch (BadInputException e) {
      return 0;
    }
  }
}
