package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A summary as JSON. The fields are a promise to scripts: {@code docs/commands.md} lists them. */
public final class JsonReport {
  private JsonReport() {}

  /** Writes a summary into the object that is open. */
  public static void writeFields(Summary summary, JsonGenerator json) throws IOException {
    json.writeStringField("kind", "cpu");
    json.writeNumberField("samples", summary.samples());
    json.writeNumberField("cpuNanos", summary.cpuNanos());
    json.writeArrayFieldStart("recordings");
    for (Source source : summary.sources()) {
      write(source, json);
    }
    json.writeEndArray();
    write(summary.accuracy(), json);
    json.writeArrayFieldStart("methods");
    for (HotMethod method : summary.methods()) {
      write(method, json);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("lines");
    for (HotLine line : summary.lines()) {
      json.writeStartObject();
      json.writeStringField("method", line.method());
      json.writeStringField("file", line.file());
      json.writeNumberField("line", line.line());
      json.writeNumberField("cpuNanos", line.nanos());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("threads");
    for (HotThread thread : summary.threads()) {
      writeNamedTime("name", thread.name(), thread.nanos(), json);
    }
    json.writeEndArray();
  }

  private static void write(Source source, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("file", source.name());
    json.writeNumberField("pid", source.pid());
    json.writeStringField("program", source.program());
    json.writeStringField("jvm", source.jvm());
    json.writeStringField("start", source.start().toString());
    json.writeNumberField("durationNanos", source.durationNanos());
    json.writeNumberField("intervalNanos", source.intervalNanos());
    json.writeNumberField("samples", source.samples());
    json.writeBooleanField("complete", source.complete());
    json.writeEndObject();
  }

  private static void write(Accuracy accuracy, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("accuracy");
    json.writeNumberField("stacksTaken", accuracy.walks());
    json.writeNumberField("marginOfError", accuracy.marginOfError());
    json.writeNumberField("achievedIntervalNanos", accuracy.achievedIntervalNanos());
    json.writeNumberField("brokenNanos", accuracy.brokenNanos());
    json.writeArrayFieldStart("broken");
    for (Accuracy.Broken broken : accuracy.broken()) {
      writeNamedTime("reason", broken.reason(), broken.nanos(), json);
    }
    json.writeEndArray();
    json.writeNumberField("missedNanos", accuracy.missedNanos());
    json.writeNumberField("processCpuNanos", accuracy.processCpuNanos());
    json.writeNumberField("ownCpuNanos", accuracy.ownCpuNanos());
    json.writeBooleanField("safepointBiased", accuracy.safepointBiased());
    json.writeArrayFieldStart("warnings");
    for (String warning : accuracy.warnings()) {
      json.writeString(warning);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void write(HotMethod method, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", method.name());
    json.writeStringField("type", Wording.id(method.kind()));
    json.writeStringField("file", method.file());
    json.writeNumberField("selfNanos", method.selfNanos());
    json.writeNumberField("totalNanos", method.totalNanos());
    writeCaller("javaCaller", method.javaCaller(), json);
    writeCaller("applicationCaller", method.applicationCaller(), json);
    json.writeEndObject();
  }

  private static void writeCaller(String field, @Nullable Caller caller, JsonGenerator json)
      throws IOException {
    if (caller != null) {
      json.writeFieldName(field);
      writeNamedTime("name", caller.name(), caller.nanos(), json);
    }
  }

  private static void writeNamedTime(String field, String name, long nanos, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeStringField(field, name);
    json.writeNumberField("cpuNanos", nanos);
    json.writeEndObject();
  }
}
