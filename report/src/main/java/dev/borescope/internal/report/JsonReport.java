package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.requests.RequestsJson;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A summary as JSON. The fields are a promise to scripts: {@code docs/reference/json.md} lists
 * them.
 */
public final class JsonReport {
  private final JsonGenerator json;

  /** The ending of a field that holds an amount, such as {@code Bytes}. */
  private final String unit;

  /** The name of a field that holds nothing but an amount, such as {@code bytes}. */
  private final String amount;

  private JsonReport(Kind kind, JsonGenerator json) {
    this.json = json;
    String lowerCase = Terms.unitField(kind);
    this.unit = Terms.capital(lowerCase);
    this.amount = Kind.CPU.equals(kind) ? "cpuNanos" : lowerCase;
  }

  /** Writes a summary into the object that is open. */
  public static void writeFields(Summary summary, JsonGenerator json) throws IOException {
    new JsonReport(summary.kind(), json).write(summary);
  }

  private void write(Summary summary) throws IOException {
    String counted = Terms.countField(summary.kind());
    json.writeStringField("kind", summary.kind().id());

    if (summary.kind().hasInterval()) {
      json.writeNumberField("samples", summary.count());
    }
    writeCount(counted, summary.count());
    json.writeNumberField(amount, summary.total());
    json.writeArrayFieldStart("recordings");
    for (Source source : summary.sources()) {
      write(source, json);
    }
    json.writeEndArray();
    write(summary.accuracy());
    json.writeArrayFieldStart("methods");
    for (HotMethod method : summary.methods()) {
      write(method);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("lines");
    for (HotLine line : summary.lines()) {
      json.writeStartObject();
      json.writeStringField("method", line.method());
      json.writeStringField("file", line.file());
      json.writeNumberField("line", line.line());
      json.writeNumberField(amount, line.value());
      writeCount(counted, line.count());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("threads");
    for (HotThread thread : summary.threads()) {
      writeNamedAmount("name", thread.name(), thread.value());
    }
    json.writeEndArray();
    if (summary.requests() != null) {
      RequestsJson.writeLabels(summary.kind(), summary.requests(), json);
    } else {
      writeLabels("labels", summary.labels(), counted);
    }
    if (summary.by() != null) {
      json.writeObjectFieldStart("by");
      json.writeStringField("key", summary.by());
      writeLabels("values", summary.byValues(), counted);
      json.writeEndObject();
    }
    TimingTable timing = summary.timing();
    if (timing != null) {
      timing.writeTo(json);
    }
    Summary companion = summary.companion();
    if (companion != null) {
      json.writeObjectFieldStart(companion.kind().id());
      writeFields(companion, json);
      json.writeEndObject();
    }
  }

  private void writeLabels(String field, List<Summary.Label> labels, String counted)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Summary.Label label : labels) {
      json.writeStartObject();
      json.writeStringField("name", label.name());
      json.writeNumberField(amount, label.value());
      writeCount(counted, label.count());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeCount(String field, long count) throws IOException {
    if (!field.isEmpty()) {
      json.writeNumberField(field, count);
    }
  }

  static void write(Source source, JsonGenerator json) throws IOException {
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
    json.writeObjectFieldStart("labels");
    for (Map.Entry<String, String> label : source.labels().entrySet()) {
      json.writeStringField(label.getKey(), label.getValue());
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private void write(Accuracy accuracy) throws IOException {
    json.writeObjectFieldStart("accuracy");
    json.writeNumberField("stacksTaken", accuracy.walks());
    json.writeNumberField("marginOfError", accuracy.marginOfError());
    json.writeNumberField("achievedIntervalNanos", accuracy.achievedIntervalNanos());
    json.writeNumberField("broken" + unit, accuracy.brokenTotal());
    json.writeArrayFieldStart("broken");
    for (Accuracy.Broken broken : accuracy.broken()) {
      writeNamedAmount("reason", broken.reason(), broken.value());
    }
    json.writeEndArray();
    json.writeNumberField("missed" + unit, accuracy.missed());
    json.writeNumberField("processCpuNanos", accuracy.processCpuNanos());
    json.writeNumberField("ownCpuNanos", accuracy.ownCpuNanos());
    json.writeNumberField("estimatedNanos", accuracy.estimated());
    json.writeBooleanField("safepointBiased", accuracy.safepointBiased());
    Json.writeTexts("warnings", accuracy.warnings(), json);
    json.writeEndObject();
  }

  private void write(HotMethod method) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", method.name());
    json.writeStringField("type", Wording.id(method.kind()));
    json.writeStringField("file", method.file());
    json.writeNumberField("self" + unit, method.self());
    json.writeNumberField("total" + unit, method.total());
    writeCaller("javaCaller", method.javaCaller());
    writeCaller("applicationCaller", method.applicationCaller());
    json.writeEndObject();
  }

  private void writeCaller(String field, @Nullable Caller caller) throws IOException {
    if (caller != null) {
      json.writeFieldName(field);
      writeNamedAmount("name", caller.name(), caller.value());
    }
  }

  private void writeNamedAmount(String field, String name, long value) throws IOException {
    json.writeStartObject();
    json.writeStringField(field, name);
    json.writeNumberField(amount, value);
    json.writeEndObject();
  }
}
