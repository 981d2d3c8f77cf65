package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.report.findings.Findings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some recordings as one HTML file, with a timeline if their profiles have one. */
public final class HtmlReport {
  private final List<Profile> profiles;
  private final List<Summary> summaries;
  private final Summary first;
  private final Findings findings;
  private final ProfilePage page;

  private boolean opensOnFinding = true;
  private @Nullable SourceLines source;

  /** The page holds every kind of the profile's family. With no finding, it opens on this one. */
  public HtmlReport(Profile profile) {
    Profiles family = profile.family();
    List<Kind> kinds =
        Stream.concat(family.kinds().stream(), Stream.of(profile.kind()))
            .distinct()
            .sorted()
            .toList();
    // On a large profile each half takes about half a second.
    ForkJoinTask<List<Summary>> summing =
        ForkJoinTask.adapt(() -> kinds.stream().map(family::of).map(Summary::of).toList()).fork();
    findings = new Findings(family);
    profiles =
        Stream.concat(
                kinds.stream(),
                findings.all().stream().flatMap(it -> FindingsData.evidence(it, family).stream()))
            .distinct()
            .map(family::of)
            .toList();
    page = new ProfilePage(profiles, findings);
    summaries = summing.join();
    first = summaries.get(kinds.indexOf(profile.kind()));
  }

  /** For a user who has named the kind. */
  public void openOnKind() {
    opensOnFinding = false;
  }

  /** Adds the hot lines' text, from the files below some directories, and returns any warnings. */
  public List<String> addSource(List<Path> directories) {
    source = new SourceLines(profiles, directories);
    return source.warnings();
  }

  public Summary summary() {
    return first;
  }

  public Findings findings() {
    return findings;
  }

  public void writeTo(OutputStream out) throws IOException {
    page.writeTo(
        out,
        IntStream.range(0, profiles.size()).mapToObj(this::caption).toList(),
        json -> {
          Page.writeText("title", title(), json);
          Page.writeTexts("sources", first.sources().stream().map(Wording::source).toList(), json);
          json.writeNumberField("first", summaries.indexOf(first));
          json.writeBooleanField("opensOnFinding", opensOnFinding);
          writeTiming(json);
          if (source != null) {
            source.writeTo(json);
          }
        });
  }

  /** A jar's folder is among the sources. */
  private String title() {
    String program = Wording.title(first);
    return program.matches("(?is).*\\.[jw]ar")
        ? program.substring(program.lastIndexOf('/') + 1)
        : program;
  }

  private ProfilePage.Caption caption(int index) {
    List<String> warnings = new ArrayList<>(source == null ? List.of() : source.warnings());
    if (findings.isOverflowed()) {
      warnings.add(
          "There are too many events for a timeline and slow calls. Give fewer recordings, or"
              + " narrow them with --from and --to.");
    }
    // A finding's own evidence has no summary.
    if (index >= summaries.size()) {
      return new ProfilePage.Caption("", warnings, List.of());
    }
    Summary summary = summaries.get(index);
    warnings.addAll(0, summary.accuracy().warnings());
    return new ProfilePage.Caption(Wording.headline(summary), warnings, Wording.accuracy(summary));
  }

  private void writeTiming(JsonGenerator json) throws IOException {
    TimingTable timing =
        summaries.stream().map(Summary::timing).filter(Objects::nonNull).findFirst().orElse(null);
    if (timing == null || timing.rows().isEmpty()) {
      return;
    }
    json.writeObjectFieldStart("timing");
    Page.writeText("title", timing.title(), json);
    Page.writeTexts("headings", timing.headings(), json);
    json.writeArrayFieldStart("rows");
    for (TimingTable.Row row : timing.rows()) {
      json.writeStartObject();
      Page.writeText("name", row.name(), json);
      Page.writeText("method", row.method().qualifiedName(), json);
      Page.writeText("remark", row.remark(), json);
      Page.writeTexts("cells", row.cells(), json);
      long[] figures = figuresOf(row);
      json.writeFieldName("figures");
      json.writeArray(figures, 0, figures.length);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  /** What its cells are sorted by. */
  private static long[] figuresOf(TimingTable.Row row) {
    CallTimes times = row.times();
    return row.sampled()
        ? new long[] {times.calls(), times.total(), times.total() / Math.max(1, times.calls())}
        : new long[] {
          times.calls(),
          times.total(),
          times.mean(),
          times.percentile(50),
          times.percentile(99),
          times.max()
        };
  }
}
