package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.findings.CallStory;
import dev.borescope.internal.report.findings.Finding;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.findings.SlowCall;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;

/** Findings and slow calls for the page, already in words. {@code data.js} has their shape. */
final class FindingsData {
  private FindingsData() {}

  static void writeFields(Findings findings, TimelineData timeline, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("findings");
    for (Finding finding : findings.all()) {
      json.writeStartObject();
      Kind kind = finding.kind();
      writeText("type", finding.type(), json);
      writeText("text", finding.text(), json);
      Numbering.writeTexts("evidence", FindingsText.details(finding, findings), json);
      writeText("kind", kind == null ? "" : kind.id(), json);
      writeText("method", finding.method(), json);
      writeText("label", finding.label(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("slowCalls");
    for (SlowCall slow : findings.slowCalls()) {
      write(slow, timeline, json);
    }
    json.writeEndArray();
  }

  private static void write(SlowCall slow, TimelineData timeline, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    writeText("text", SlowCall.text(slow.call()), json);
    writeText("briefText", SlowCall.briefText(slow.call()), json);
    writeText("length", slow.length(), json);
    writeText("reason", slow.reason(), json);
    writeText("context", CallStory.context(slow), json);
    json.writeNumberField("thread", timeline.threadOf(slow.call().lane()));
    json.writeNumberField("start", timeline.since(slow.call().start()));
    json.writeNumberField("nanos", slow.call().nanos());
    json.writeArrayFieldStart("sections");
    for (CallStory.Section section : CallStory.sections(slow)) {
      json.writeStartObject();
      writeText("title", section.title(), json);
      writeText("kind", section.kind(), json);
      json.writeArrayFieldStart("rows");
      for (CallStory.Row row : section.rows()) {
        json.writeArray(new String[] {row.amount(), Text.printable(row.text())}, 0, 2);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  static void writeText(String field, String text, JsonGenerator json) throws IOException {
    json.writeStringField(field, Text.printable(text));
  }
}
