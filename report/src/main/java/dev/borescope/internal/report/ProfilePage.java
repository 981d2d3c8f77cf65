package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** The page that {@code report} and {@code diff} share. {@code data.js} has its data's shape. */
final class ProfilePage {

  /** What the page says about one profile. */
  record Caption(String headline, List<String> warnings, List<Wording.Fact> facts) {}

  private final List<Profile> profiles;
  private final @Nullable Findings findings;
  private final TimelineData timeline;

  /** The bulk of the page, as JSON objects. */
  private final String stackFields;

  private final List<String> eventFields;

  /**
   * @param profiles of one family
   * @param findings null for a comparison
   */
  ProfilePage(List<Profile> profiles, @Nullable Findings findings) {
    this.profiles = profiles;
    this.findings = findings;
    timeline = new TimelineData(profiles, findings == null ? List.of() : findings.slowCalls());
    RequestData requests =
        new RequestData(
            profiles.get(0).family(), findings == null ? List.of() : findings.slowRequests());
    StackData stacks = new StackData(profiles);
    ForkJoinTask<String> packing =
        ForkJoinTask.adapt(() -> Json.object(stacks::writeFields)).fork();
    eventFields =
        profiles.stream()
            .map(profile -> new EventData(profile, timeline, requests))
            .map(events -> Json.object(json -> events.writeFields(stacks, json)))
            .toList();
    stackFields = packing.join();
  }

  /**
   * @param captions one for each profile
   */
  void writeTo(OutputStream out, List<Caption> captions, Json.Fields more) throws IOException {
    Page.write(
        out,
        "main.js",
        json -> {
          more.write(json);
          json.writeFieldName("code");
          json.writeRawValue(stackFields);
          json.writeArrayFieldStart("profiles");
          for (int index = 0; index < profiles.size(); index++) {
            write(index, captions.get(index), json);
          }
          json.writeEndArray();
          timeline.writeFields(
              findings == null ? List.of() : findings.calls().longestFirst(), json);
          if (findings != null) {
            FindingsData.writeFields(findings, profiles.get(0).family(), timeline, json);
            RequestData.writeFields(findings.slowRequests(), timeline, json);
          }
        });
  }

  private void write(int index, Caption caption, JsonGenerator json) throws IOException {
    Profile profile = profiles.get(index);
    Kind kind = profile.kind();
    Terms terms = Terms.of(kind);
    json.writeStartObject();
    Page.writeText("id", kind.id(), json);
    Page.writeText("origin", kind.originId(), json);
    Page.writeText("unit", kind.unit().name(), json);
    Page.writeText("shape", kind.shape().name(), json);
    json.writeBooleanField("hasStacks", kind.hasStacks());
    Page.writeText("name", kind.title(), json);
    Page.writeText("ofAmount", terms.ofAmount(), json);
    Page.writeText("width", terms.width(), json);
    Page.writeText("linesTitle", terms.linesTitle(), json);
    Page.writeText("labelsTitle", terms.labelsTitle(), json);
    Page.writeText("ownKey", EventData.nameOf(kind, kind.labelKey()), json);
    String by = profile.family().query().by();
    Page.writeText("byKey", by == null ? "" : EventData.nameOf(kind, by), json);
    Page.writeText("counted", terms.counted(), json);
    Page.writeText("headline", caption.headline(), json);
    Page.writeTexts("warnings", caption.warnings(), json);
    json.writeArrayFieldStart("facts");
    for (Wording.Fact fact : caption.facts()) {
      json.writeArray(new String[] {fact.label(), Page.shown(fact.text())}, 0, 2);
    }
    json.writeEndArray();
    json.writeFieldName("content");
    json.writeRawValue(eventFields.get(index));
    json.writeEndObject();
  }
}
