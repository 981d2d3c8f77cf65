package dev.borescope.internal.report.findings;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.RequestsJson;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.List;

/**
 * Findings and slow calls as JSON. The fields are a promise: {@code docs/reference/json.md} lists
 * them.
 */
public final class FindingsJson {
  /** A kind's part of a slow call stands beside these, under its id. */
  private static final List<String> CALL_FIELDS =
      List.of(
          "method arguments time nanos file thread ended threw result methodCalls medianNanos pausedNanos reason inside around"
              .split(" ", 0));

  private FindingsJson() {}

  /** Writes into the object that is open. */
  public static void writeFields(Findings findings, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("findings");
    for (Finding finding : findings.all()) {
      json.writeStartObject();
      json.writeStringField("type", finding.type());
      json.writeStringField("text", finding.text());
      Json.writeTexts("evidence", finding.evidence(), json);
      json.writeNumberField("costNanos", finding.costNanos());
      Json.writeTexts("victims", finding.victims(), json);
      Json.writeIfAny("line", finding.line(), json);
      Json.writeIfAny("resource", finding.resource(), json);
      Json.writeIfAny("remedy", finding.remedy(), json);
      Kind kind = finding.kind();
      Json.writeIfAny("kind", kind == null ? "" : kind.id(), json);
      Json.writeIfAny("method", finding.method(), json);
      Json.writeIfAny("label", finding.label(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeNumberField("workNanos", findings.causes().workNanos());
    json.writeNumberField("warmUpNanos", findings.causes().warmUpNanos());
    Json.writeTexts("checked", findings.checked(), json);
    findings.vitals().writeFields(json);
    RequestsJson.writeSlow(findings.slowRequests(), json);
    if (!findings.slowCalls().isEmpty()) {
      json.writeArrayFieldStart("slowCalls");
      for (SlowCall slow : findings.slowCalls()) {
        write(slow, json);
      }
      json.writeEndArray();
    }
  }

  private static void write(SlowCall slow, JsonGenerator json) throws IOException {
    json.writeStartObject();
    writeFields(slow.call(), json);
    json.writeStringField("file", slow.lane().recording());
    json.writeStringField("thread", slow.lane().thread());
    json.writeBooleanField("ended", slow.call().exit() != null);
    json.writeBooleanField("threw", slow.call().threw());
    String result = slow.result();
    Json.writeIfAny("result", result == null ? "" : result, json);
    json.writeNumberField("methodCalls", slow.calls());
    json.writeNumberField("medianNanos", slow.medianNanos());
    json.writeNumberField("pausedNanos", slow.pausedNanos());
    json.writeStringField("reason", slow.reason());
    for (SlowCall.Samples samples : slow.samples()) {
      write(samples, json);
    }
    json.writeArrayFieldStart("inside");
    for (SlowCall.Callee callee : slow.inside()) {
      json.writeStartObject();
      writeFields(callee.slowest(), json);
      json.writeNumberField("calls", callee.calls());
      json.writeNumberField("totalNanos", callee.nanos());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("around");
    for (Call outer : slow.around()) {
      json.writeStartObject();
      writeFields(outer, json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void write(SlowCall.Samples samples, JsonGenerator json) throws IOException {
    String amount = Terms.unitField(samples.kind());
    String id = samples.kind().id();
    json.writeObjectFieldStart(CALL_FIELDS.contains(id) ? id + "Profile" : id);
    json.writeNumberField(amount, samples.value());
    json.writeArrayFieldStart("places");
    for (SlowCall.Place place : samples.places()) {
      json.writeStartObject();
      Json.writeIfAny("label", place.label(), json);
      Json.writeIfAny("line", place.line(), json);
      Json.writeIfAny("innermost", place.innermost(), json);
      json.writeNumberField(amount, place.value());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writeFields(Call call, JsonGenerator json) throws IOException {
    json.writeStringField("method", call.name());
    List<String> values = call.entry().detail().get().values();
    if (values != null) {
      Json.writeTexts("arguments", values, json);
    }
    json.writeNumberField("time", call.start());
    json.writeNumberField("nanos", call.nanos());
  }
}
