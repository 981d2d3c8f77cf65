package dev.borescope.internal.report.trace;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.Match;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.TracedMethods;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Parameters;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What a dry run found, as text and as JSON. */
public final class MatchList {
  private static final Comparator<Match> BY_NAME =
      Comparator.comparing((Match match) -> match.method().className())
          .thenComparing(match -> match.method().name())
          .thenComparing(match -> match.method().descriptor());

  private final List<Match> matches;
  private final List<String> recorders = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final TracedMethods traced;

  /** Takes the matches in any order, and with repeats. */
  public MatchList(
      List<Match> found, @Nullable MethodSelector timed, @Nullable TraceOptions trace) {
    matches = found.stream().distinct().sorted(BY_NAME).toList();
    traced = trace == null ? TracedMethods.NONE : trace.methods();
    if (timed != null) {
      recorders.add(Match.TIME);
      timed.included().forEach(pattern -> warnIfIdle(Match.TIME, pattern.text, pattern::matches));
    }
    if (trace != null) {
      recorders.add(Match.TRACE);
      for (MethodPattern spec : traced.specs()) {
        if (!spec.excludes) {
          warnIfIdle(Match.TRACE, spec.text, spec::matches);
        }
      }
      warnings.addAll(trace.warnings());
      if (traced.listsAny() && !trace.routesMethodTrace()) {
        warnings.add(TraceOptions.NO_DESTINATION);
      }
    }
  }

  public String text() {
    List<String> lines = new ArrayList<>();
    for (String recorder : recorders) {
      List<Match> probed = of(recorder, true);
      long classes = probed.stream().map(match -> match.method().className()).distinct().count();
      lines.add(
          "Would "
              + recorder
              + " "
              + Text.count(probed.size(), "method")
              + " of "
              + (classes == 1 ? "1 class" : Text.number(classes) + " classes")
              + (probed.isEmpty() ? "." : ":"));
      probed.forEach(match -> lines.add(row(match) + remarks(match)));
      of(recorder, false).stream()
          .collect(groupingBy(Match::obstacle, TreeMap::new, toList()))
          .forEach(
              (obstacle, skipped) -> {
                lines.add("Would not " + recorder + " (" + obstacle + "):");
                skipped.forEach(match -> lines.add(row(match)));
              });
      lines.add("");
    }
    warnings.forEach(warning -> lines.add("Warning: " + warning));
    lines.add("This was a dry run: no class was changed, and nothing was recorded.");
    return lines.stream().map(Text::printable).collect(joining("\n", "", "\n"));
  }

  public void writeFields(JsonGenerator json) throws IOException {
    for (String recorder : recorders) {
      json.writeObjectFieldStart(recorder);
      for (boolean probed : new boolean[] {true, false}) {
        json.writeArrayFieldStart(probed ? "methods" : "skipped");
        for (Match match : of(recorder, probed)) {
          write(match, json);
        }
        json.writeEndArray();
      }
      json.writeEndObject();
    }
    Json.writeTexts("warnings", warnings, json);
  }

  private void write(Match match, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", match.method().qualifiedName());
    json.writeStringField("descriptor", match.method().descriptor());
    if (!match.obstacle().isEmpty()) {
      json.writeStringField("reason", match.obstacle());
    } else if (match.recorder().equals(Match.TRACE)) {
      json.writeStringField("values", valuesOf(match.method()));
    }
    json.writeEndObject();
  }

  private List<Match> of(String recorder, boolean probed) {
    return matches.stream()
        .filter(match -> match.recorder().equals(recorder) && match.obstacle().isEmpty() == probed)
        .toList();
  }

  private static String row(Match match) {
    Method method = match.method();
    return "  "
        + method.qualifiedName()
        + (method.descriptor().isEmpty() ? "" : Parameters.of(method));
  }

  private String remarks(Match match) {
    String values = match.recorder().equals(Match.TRACE) ? valuesOf(match.method()) : "none";
    return values.equals("none") ? "" : "  values " + values;
  }

  private String valuesOf(Method method) {
    if (traced.masks(method.className(), method.name())) {
      return "masked";
    }
    return traced.readsValues(method.className(), method.name()) ? "kept" : "none";
  }

  private void warnIfIdle(String recorder, String pattern, BiPredicate<String, String> fits) {
    if (matches.stream()
        .noneMatch(
            match ->
                match.recorder().equals(recorder)
                    && fits.test(match.method().className(), match.method().name()))) {
      warnings.add("'" + pattern + "' matched no method of a class that was loaded.");
    }
  }
}
