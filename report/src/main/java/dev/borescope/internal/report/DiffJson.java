package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.report.Diff.Change;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.List;

/**
 * A comparison as JSON. The fields are a promise to scripts: {@code docs/reference/json.md} lists
 * them.
 */
public final class DiffJson {
  private DiffJson() {}

  /** Writes into the object that is open. */
  public static void writeFields(Diff diff, JsonGenerator json) throws IOException {
    json.writeStringField("kind", diff.kind().id());
    json.writeStringField("unit", Terms.unitField(diff.kind()));
    json.writeNumberField("scale", diff.scale);
    writeSources("before", diff.before.sources(), json);
    writeSources("after", diff.after.sources(), json);
    json.writeFieldName("total");
    write(diff.total(), json);
    writeChanges("self", diff.bySelf(), json);
    writeChanges("withCallees", diff.byTotal(), json);
    writeChanges("labels", diff.byLabel(), json);
    if (diff.before.by() != null) {
      json.writeObjectFieldStart("by");
      json.writeStringField("key", diff.before.by());
      writeChanges("values", diff.byKey(), json);
      json.writeEndObject();
    }
    if (diff.requests != null) {
      diff.requests.writeFields(json);
    }
    Json.writeTexts("warnings", diff.warnings(), json);
  }

  public static void writeChanges(String field, List<Change> changes, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Change change : changes) {
      write(change, json);
    }
    json.writeEndArray();
  }

  private static void writeSources(String field, List<Source> sources, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Source source : sources) {
      JsonReport.write(source, json);
    }
    json.writeEndArray();
  }

  private static void write(Change change, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", change.name());
    json.writeNumberField("before", change.before());
    json.writeNumberField("after", change.after());
    json.writeNumberField("change", change.amount());
    json.writeNumberField("noise", change.noise());
    json.writeBooleanField("withinNoise", change.isNoise());
    json.writeEndObject();
  }
}
