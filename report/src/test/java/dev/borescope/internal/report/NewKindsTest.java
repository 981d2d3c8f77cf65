package dev.borescope.internal.report;

import static dev.borescope.internal.report.NewKinds.MAPPED;
import static dev.borescope.internal.report.NewKinds.PHASES;
import static dev.borescope.internal.report.NewKinds.QUERIES;
import static dev.borescope.internal.report.NewKinds.THROWN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsJson;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.trace.FinalMoments;
import dev.borescope.internal.report.trace.LastJson;
import dev.borescope.internal.report.trace.LastText;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Views of kinds that only a file describes. */
class NewKindsTest {
  private final NewKinds kinds = new NewKinds(LabelQuery.NONE);

  @Test
  void theTerminalTakesItsWordsFromShapeAndUnit() {
    assertThat(text(THROWN))
        .contains(
            "40 throws (exceptions) in 10 s, 1 thread", "Throws", "Values of type", "shop.Job.run")
        .doesNotContainIgnoringCase("calls");
    assertThat(text(PHASES))
        .contains("1 s of job phases in 10 s, about 40 visits", "750 ms  parsing");
    assertThat(text(MAPPED))
        .contains("40 MB of mapped files at the end, about 40 lines")
        .doesNotContain("/s");
  }

  @Test
  void aKindWithoutStacksHasLabelsAndThreadsButNoMethods() {
    assertThat(text(QUERIES))
        .contains(
            "800 ms of SQL in 10 s",
            "600 ms  select <b>, about 30 statements",
            "--by peer",
            "800 ms  worker-3")
        .doesNotContain("Method", "stack", "outside Java");
    assertThat(json(QUERIES)).contains("\"methods\":[],\"lines\":[]");
    Profile queries = kinds.incident.profile(QUERIES);
    Profile none = new TestProfile(QUERIES).build();
    assertThat(DiffText.full(new Diff(none, queries, false)))
        .contains("The SQL profile grew from 0 ms to 800 ms", "select <b>")
        .doesNotContain("ethod", "outside Java");
  }

  @Test
  void fieldsAreNamedForTheUnitAndNeverTwice() {
    assertThat(json(THROWN)).contains("\"kind\":\"thrown\",\"count\":40,", "\"selfCount\":40");
    assertThat(json(MAPPED)).contains("{\"name\":\"/a\",\"bytes\":30000000,\"count\":30}");
    assertThat(
            strictly(json -> FindingsJson.writeFields(new Findings(kinds.incident.profiles), json)))
        .contains("\"fileProfile\":{\"bytes\":40000000", "\"thrown\":{\"count\":40");
  }

  @Test
  void callCountsKeepTheirFields() {
    Profile calls = new TestProfile(Kind.CALLS).add(1, TestProfile.java("a.B.c")).build();
    assertThat(strictly(json -> JsonReport.writeFields(Summary.of(calls), json)))
        .contains("\"calls\":10000000", "\"selfCalls\"", "\"brokenCalls\"");
    assertThat(strictly(json -> DiffJson.writeFields(new Diff(calls, calls, false), json)))
        .contains("\"unit\":\"calls\"");
  }

  @Test
  void aSlowCallHasRowsForEachAndAnIntervalExplainsIt() {
    Findings findings = new Findings(kinds.incident.profiles);
    int number =
        1
            + findings.slowCalls().stream()
                .map(it -> it.call().name())
                .toList()
                .indexOf("shop.Shop.report");
    assertThat(FindingsText.slowCalls(findings, number))
        .contains("It spent 80% of the time in SQL (select <b>).", "600 ms  select <b>\n")
        .contains("Exceptions: 40 throws", "30  Timeout at Job.run(Job.java:1)")
        .contains("Job phases: 1 s", "Mapped files, added: 40 MB");
  }

  @Test
  void theLargestLabelIsAFinding() {
    TestProfile phases =
        new TestProfile(PHASES).addState("main", "parsing", 30, TestProfile.java("shop.Job.run"));
    Profile profile =
        phases.addState("main", "saving", 10, TestProfile.java("shop.Job.save")).build();
    assertThat(FindingsText.findings(new Findings(profile.family()), 99))
        .contains(
            "The phase parsing accounts for 75% of time in job phases.", "Job.run(Job.java:1)");
  }

  @Test
  void lastNamesEachForItsShape() {
    FinalMoments moments = new FinalMoments("");
    int stack = moments.profiles.stacks().add(List.of(TestProfile.java("shop.Job.run")));
    moments.profiles.of(THROWN).addSource(kinds.incident.profile(THROWN).sources().get(0));
    long time = 0;
    for (Sample it : kinds.samples) {
      moments.accept(new Sighting(it.kind(), time++, it.thread(), stack, it.label(), it.value()));
    }
    assertThat(LastText.of(moments, false))
        .contains("Last exceptions (Refused) sample, 1 throw:", "SQL (update), 20 ms, until:")
        .contains(
            "Last state of job phases (saving), since:", "Last rise in mapped files (/b), by 1 MB:")
        .doesNotContain("CPU");
    assertThat(LastJson.of(moments))
        .contains("\"label\":\"/b\",\"bytes\":1000000", "\"frames\":[]");
  }

  private String text(Kind kind) {
    return TerminalReport.full(Summary.of(kinds.incident.profile(kind)));
  }

  private String json(Kind kind) {
    return strictly(json -> JsonReport.writeFields(Summary.of(kinds.incident.profile(kind)), json));
  }

  /** Fails on a field that is written twice. */
  private static String strictly(Json.Fields fields) {
    return Json.object(
        json -> {
          json.writeObjectFieldStart("all");
          json.enable(JsonGenerator.Feature.STRICT_DUPLICATE_DETECTION);
          fields.write(json);
          json.writeEndObject();
        });
  }
}
