package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** What a recording says about itself and its process. */
final class RecordingProperties {
  private RecordingProperties() {}

  /** The part that a black box has too. */
  static Map<String, String> identity(AgentOptions options) {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put(Bore.PID, Integer.toString(Linux.pid()));
    properties.put(Bore.PROGRAM, Program.name());
    properties.put(
        Bore.JVM,
        System.getProperty("java.vm.name", "") + ' ' + System.getProperty("java.vm.version", ""));
    for (Map.Entry<String, String> label : options.labels().entrySet()) {
      properties.put(Labels.PROPERTY_PREFIX + label.getKey(), label.getValue());
    }
    if (!options.run().isEmpty()) {
      properties.put(Bore.RUN, options.run());
    }
    return properties;
  }

  /** Begins a file. Those of one subscriber have the same {@code series}. */
  static void write(Subscriber subscriber, StartTime start, long series, BoreWriter writer) {
    AgentOptions options = subscriber.options;
    for (Map.Entry<String, String> property : identity(options).entrySet()) {
      writer.property(property.getKey(), property.getValue());
    }
    writer.property(Bore.MAIN_CLASS, subscriber.mainClass);
    if (!Program.role().isEmpty()) {
      writer.property(Bore.ROLE, Program.role());
    }
    if (options.has(Option.APP)) {
      writer.property(Bore.APP, String.join(",", options.appPackages()));
    }
    writer.property(Bore.START, Long.toString(start.epochMillis() * 1_000_000));
    if (options.rotation().maxBytes() > 0) {
      writer.property(Bore.MAX_SIZE, Long.toString(options.rotation().maxBytes()));
    }
    if (options.trace() != null && options.rotation().isOn()) {
      writer.property(Bore.BOX, Bore.BOX_APART);
    }
    if (subscriber.hasManyFiles
        && (options.recordsAllocation()
            || options.has(Option.REQUESTS)
            || options.has(Option.NATIVE))) {
      writer.property(Bore.SERIES, Long.toHexString(series));
    }
    StringJoiner kinds = new StringJoiner(",");
    for (SharedRecorder shared : subscriber.recorders) {
      for (Kind kind : shared.recorder.kinds()) {
        // CPU samples may serve only to give counted methods their times.
        if (!kind.equals(Kind.CPU) || options.recordsCpu()) {
          kinds.add(kind.id());
          writer.kind(kind);
        }
      }
    }
    writer.property(Bore.KINDS, kinds.toString());
  }
}
