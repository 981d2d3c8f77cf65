package dev.borescope.internal.report.requests;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.report.requests.RequestFigures.Endpoint;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import dev.borescope.internal.report.requests.RequestFigures.Use;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.List;

/**
 * The same figures as JSON. The fields are a promise: {@code docs/reference/json.md} lists them.
 */
public final class RequestsJson {
  private RequestsJson() {}

  /**
   * Writes {@code labels}, for one of {@link RequestFigures#KINDS}, into the object that is open.
   */
  public static void writeLabels(Kind kind, RequestFigures figures, JsonGenerator json)
      throws IOException {
    if (!kind.equals(Kind.REQUESTS)) {
      write("labels", kind, figures.resources(kind), json);
      if (kind.equals(Kind.SQL)) {
        write(
            "connectionPools",
            Kind.QUEUE,
            figures.resources(Kind.QUEUE).stream().filter(Resource::hasConnections).toList(),
            json);
      }
      return;
    }
    json.writeArrayFieldStart("labels");
    for (Endpoint endpoint : figures.endpoints()) {
      json.writeStartObject();
      json.writeStringField("name", endpoint.name());
      writeFields(endpoint, json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** Writes into the object that is open, if there are any. */
  public static void writeSlow(List<SlowRequest> all, JsonGenerator json) throws IOException {
    if (all.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("slowRequests");
    for (SlowRequest slow : all) {
      json.writeStartObject();
      json.writeStringField("endpoint", slow.endpoint());
      json.writeNumberField("time", slow.start());
      json.writeNumberField("nanos", slow.nanos());
      json.writeStringField("file", slow.lane().recording());
      json.writeStringField("thread", slow.lane().thread());
      json.writeBooleanField("ended", !slow.isOpen());
      json.writeBooleanField("failed", slow.failed());
      Json.writeIfAny("trace", slow.traceId(), json);
      json.writeStringField("reason", slow.reason());
      write(slow.split(), json);
      for (SlowRequest.Section section : slow.sections()) {
        write(section, json);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void writeFields(Endpoint endpoint, JsonGenerator json) throws IOException {
    json.writeNumberField("nanos", endpoint.nanos());
    json.writeNumberField("count", endpoint.count());
    json.writeNumberField("errors", endpoint.errors());
    if (endpoint.hasPercentiles()) {
      json.writeNumberField("medianNanos", endpoint.times().percentile(50));
      json.writeNumberField("p99Nanos", endpoint.times().percentile(99));
      json.writeNumberField("maxNanos", endpoint.times().max());
    }
    json.writeNumberField("open", endpoint.open().count());
    json.writeNumberField("openNanos", endpoint.open().value());
    write(endpoint.split(), json);
  }

  static void writeFields(Resource resource, JsonGenerator json) throws IOException {
    json.writeNumberField("nanos", resource.nanos());
    json.writeNumberField("count", resource.count());
    json.writeNumberField("perRequest", resource.perRequest());
  }

  private static void write(Split split, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("parts");
    for (Part part : Part.values()) {
      json.writeNumberField(part.id + "Nanos", split.of(part));
    }
    json.writeEndObject();
  }

  private static void write(SlowRequest.Section section, JsonGenerator json) throws IOException {
    String amount = Terms.unitField(section.kind());
    json.writeObjectFieldStart(section.kind().id());
    json.writeNumberField(amount, section.value());
    json.writeArrayFieldStart("places");
    for (SlowRequest.Item item : section.items()) {
      json.writeStartObject();
      Json.writeIfAny("label", item.label(), json);
      Json.writeIfAny("line", item.line(), json);
      json.writeNumberField(amount, item.value());
      json.writeNumberField("count", item.count());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void write(String field, Kind kind, List<Resource> all, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Resource resource : all) {
      json.writeStartObject();
      json.writeStringField("name", resource.name());
      writeFields(resource, json);
      write("endpoints", resource.uses(), json);
      if (kind.equals(Kind.IO)) {
        json.writeNumberField("bytesRead", resource.bytesRead());
        json.writeNumberField("bytesWritten", resource.bytesWritten());
      } else if (kind.equals(Kind.QUEUE)) {
        json.writeStringField(
            "pooled",
            resource.hasConnections() ? RequestLabels.CONNECTIONS : RequestLabels.THREADS);
        write("holders", resource.holders(), json);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void write(String field, List<Use> uses, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart(field);
    for (Use use : uses) {
      json.writeStartObject();
      json.writeStringField("name", use.endpoint());
      json.writeNumberField("nanos", use.nanos());
      json.writeNumberField("count", use.count());
      json.writeNumberField("perRequest", use.perRequest());
      Json.writeIfAny("line", use.line(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
