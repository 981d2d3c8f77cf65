package dev.borescope.internal.report;

import static dev.borescope.internal.report.Page.writeText;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.report.causes.Type;
import dev.borescope.internal.report.findings.CallStory;
import dev.borescope.internal.report.findings.Finding;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.findings.SlowCall;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Findings and slow calls for the page, already in words. {@code data.js} has their shape. */
final class FindingsData {
  /** By a finding's type: what has the stacks behind it, though no other view offers it. */
  private static final Map<String, List<Kind>> EVIDENCE =
      Map.of(
          Type.DEADLOCK.id, List.of(JvmKinds.DEADLOCKS),
          Type.SAFEPOINT.id, List.of(JvmKinds.REACHING),
          Type.EXPLICIT_GC.id, List.of(JvmKinds.GC_CALLS),
          Type.THREADS.id, List.of(JvmKinds.STARTS),
          Type.DEOPTIMISATION.id, List.of(JvmKinds.DISCARDS),
          Type.HEAP.id, List.of(JvmKinds.FOUND),
          Type.LOCK.id, List.of(JvmKinds.BLOCKED, JvmKinds.BLOCKING));

  private FindingsData() {}

  /** The kinds that the page needs for a finding alone, the one to show first. */
  static List<Kind> evidence(Finding finding, Profiles profiles) {
    Kind own = finding.kind();
    boolean isShown = Kind.LOCKS.equals(own) || Kind.LIVE.equals(own);
    return EVIDENCE.getOrDefault(finding.type(), List.of()).stream()
        .filter(kind -> !isShown && profiles.of(kind).rowCount() > 0)
        .toList();
  }

  static void writeFields(
      Findings findings, Profiles profiles, TimelineData timeline, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("findings");
    for (Finding finding : findings.all()) {
      Kind kind = evidence(finding, profiles).stream().findFirst().orElse(finding.kind());
      write(finding, FindingsText.details(finding, findings), kind, json);
    }
    json.writeEndArray();
    writeText(
        "noFinding",
        findings.checked().isEmpty()
            ? "Nothing stands out, or there are too few samples to say."
            : "None. Checked: "
                + String.join(", ", findings.checked())
                + ". "
                + findings.causes().longestWait(),
        json);
    json.writeArrayFieldStart("slowCalls");
    for (SlowCall slow : findings.slowCalls()) {
      write(slow, timeline, json);
    }
    json.writeEndArray();
  }

  /** The kind is the profile that shows it, if any. */
  static void write(Finding finding, List<String> evidence, @Nullable Kind kind, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    writeText("type", finding.type(), json);
    writeText("text", finding.text(), json);
    Page.writeTexts("evidence", evidence, json);
    writeText("kind", kind == null ? "" : kind.id(), json);
    writeText("method", finding.method(), json);
    writeText("line", finding.line(), json);
    writeText("label", finding.label(), json);
    json.writeEndObject();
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
        json.writeArray(new String[] {row.amount(), Page.shown(row.text())}, 0, 2);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
