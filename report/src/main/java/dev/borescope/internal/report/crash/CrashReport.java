package dev.borescope.internal.report.crash;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Crash.Place;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A JVM's crash as text and as JSON. */
public final class CrashReport {
  private static final int MAX_FRAMES = 40;
  private static final String CUT_OFF =
      "The log is cut off, or is only the JVM's banner, so its thread or frames may be missing.";

  private CrashReport() {}

  public static String text(Crash crash) {
    List<String> lines = new ArrayList<>();
    lines.add(
        Stream.of(
                crash.program().isEmpty() ? "crash log" : crash.program(),
                crash.pid() == 0 ? "" : "pid " + crash.pid(),
                crash.jvm(),
                crash.time(),
                crash.uptimeNanos() == 0 ? "" : "after " + Text.duration(crash.uptimeNanos()))
            .filter(part -> !part.isEmpty())
            .collect(joining(", ", crash.log() + ": ", "")));
    lines.add(headline(crash) + (crash.signal().isEmpty() ? "" : ", " + crash.signal()) + ".");
    if (!crash.complete()) {
      lines.add("Warning: " + CUT_OFF);
    }
    Verdict verdict = Verdict.of(crash);
    lines.addAll(List.of("", "Cause", "  " + verdict.text()));
    if (!verdict.remedy().isEmpty()) {
      lines.add("  Remedy: " + verdict.remedy());
    }
    if (!crash.frames().isEmpty()) {
      lines.addAll(List.of("", "Frames, innermost first"));
      frames(crash, MAX_FRAMES).forEach(frame -> lines.add("  " + frame));
    }
    return lines.stream().map(Text::printable).collect(joining("\n", "", "\n"));
  }

  /** With no full stop. Like the next two, it holds raw text from the log. */
  public static String headline(Crash crash) {
    String thread =
        !crash.thread().isEmpty()
            ? " in \"" + crash.thread() + '"'
            : crash.threadType().isEmpty() ? "" : " in a " + crash.threadType();
    return "The JVM crashed" + thread + (crash.cause().isEmpty() ? "" : ": " + crash.cause());
  }

  public static String explanation(Crash crash) {
    return Verdict.of(crash).text();
  }

  /** A line for each of the innermost, and one for any others. */
  public static List<String> frames(Crash crash, int limit) {
    List<String> lines = new ArrayList<>();
    for (Place place : crash.frames().subList(0, Math.min(limit, crash.frames().size()))) {
      boolean namesLibrary = place.name().startsWith(place.library());
      lines.add(
          String.format(Locale.ROOT, "%-12s", idOf(place))
              + place.name()
              + (namesLibrary ? "" : " (" + place.library() + ")"));
    }
    if (crash.frames().size() > limit) {
      lines.add(
          "... " + Text.count(crash.frames().size() - limit, "more frame") + "; --json has all");
    }
    return lines;
  }

  private static String idOf(Place place) {
    return place.code().name().toLowerCase(Locale.ROOT);
  }

  /** Writes a field into the object that is open, unless there is no crash. */
  public static void writeAll(List<Crash> crashes, JsonGenerator json) throws IOException {
    if (!crashes.isEmpty()) {
      json.writeArrayFieldStart("crashes");
      for (Crash crash : crashes) {
        write(crash, json);
      }
      json.writeEndArray();
    }
  }

  public static void write(Crash crash, JsonGenerator json) throws IOException {
    Verdict verdict = Verdict.of(crash);
    json.writeStartObject();
    json.writeStringField("log", crash.log());
    json.writeStringField("cause", crash.cause());
    json.writeStringField("thread", crash.thread());
    json.writeStringField("type", verdict.type());
    json.writeStringField("text", verdict.text());
    Json.writeIfAny("remedy", verdict.remedy(), json);
    json.writeNumberField("pid", crash.pid());
    Json.writeIfAny("program", crash.program(), json);
    Json.writeIfAny("jvm", crash.jvm(), json);
    Json.writeIfAny("time", crash.time(), json);
    json.writeNumberField("uptimeNanos", crash.uptimeNanos());
    Json.writeIfAny("signal", crash.signal(), json);
    json.writeBooleanField("complete", crash.complete());
    json.writeArrayFieldStart("frames");
    for (Place place : crash.frames()) {
      json.writeStartObject();
      json.writeStringField("type", idOf(place));
      json.writeStringField("name", place.name());
      Json.writeIfAny("library", place.library(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
