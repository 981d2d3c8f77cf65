package dev.borescope.internal.report.trace;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.model.history.Track;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.report.crash.CrashReport;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The final moments as JSON, with every thread. Times are nanoseconds since 1970. */
public final class LastJson {
  private LastJson() {}

  public static String of(FinalMoments moments) {
    return Json.object(json -> write(moments, json));
  }

  private static void write(FinalMoments moments, JsonGenerator json) throws IOException {
    Source source = moments.source();
    json.writeStringField("file", source.name());
    json.writeNumberField("pid", source.pid());
    json.writeStringField("program", source.program());
    json.writeStringField("jvm", source.jvm());
    json.writeBooleanField("complete", source.complete());
    json.writeNumberField("endTime", moments.endTime());
    Json.writeTexts("warnings", moments.warnings(), json);
    Crash crash = moments.crash();
    if (crash != null) {
      json.writeFieldName("crash");
      CrashReport.write(crash, json);
    }
    History trace = moments.trace();
    if (trace != null) {
      json.writeObjectFieldStart("trace");
      TraceSummary.writeFields(trace, json);
      json.writeEndObject();
    }
    json.writeArrayFieldStart("threads");
    for (FinalMoments.Ending ending : moments.threads()) {
      json.writeStartObject();
      json.writeStringField("name", ending.name());
      Track track = ending.track();
      if (track != null) {
        writeTrack(track, json);
      } else if (ending.thread().javaId() != ThreadIdentity.NO_ID) {
        json.writeNumberField("id", ending.thread().javaId());
        json.writeBooleanField("virtual", ending.thread().virtual());
      }
      writeSightings(moments, ending.sightings(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeTrack(Track track, JsonGenerator json) throws IOException {
    json.writeNumberField("id", track.thread().javaId());
    json.writeBooleanField("virtual", track.thread().virtual());
    json.writeBooleanField("ended", track.hasEnded());
    json.writeBooleanField("mayHaveGoneOn", track.isDoubtful());
    json.writeNumberField("heldEvents", track.events());
    json.writeNumberField("overwrittenEvents", track.earlierEvents());
    json.writeNumberField("depth", track.depth());
    json.writeArrayFieldStart("inside");
    for (Moment call : track.inside()) {
      writeMoment(call, -1, json);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("events");
    for (Track.Step step : track.recent()) {
      writeMoment(step.moment(), step.nanos(), json);
    }
    json.writeEndArray();
  }

  private static void writeMoment(Moment moment, long nanos, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("time", moment.time());
    json.writeStringField("tracepoint", moment.tracepoint());
    json.writeStringField("type", moment.type().name().toLowerCase(Locale.ROOT));
    json.writeNumberField("depth", moment.depth());
    json.writeStringField("text", LastText.describe(moment));
    Method method = moment.method();
    if (method != null) {
      json.writeStringField("method", method.qualifiedName());
      json.writeStringField("descriptor", method.descriptor());
    }
    Moment.Detail detail = moment.detail().get();
    if (!detail.receiver().isEmpty()) {
      json.writeStringField("receiver", detail.receiver());
    }
    List<String> values = detail.values();
    if (values != null) {
      Json.writeTexts("values", values, json);
    }
    if (nanos >= 0) {
      json.writeNumberField("nanos", nanos);
    }
    json.writeEndObject();
  }

  private static void writeSightings(
      FinalMoments moments, List<Sighting> sightings, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("samples");
    for (Sighting sighting : sightings) {
      json.writeStartObject();
      json.writeStringField("kind", sighting.kind().id());
      json.writeNumberField("time", moments.epochNanos(sighting.time()));
      json.writeStringField("label", sighting.label());
      json.writeNumberField(Terms.unitField(sighting.kind()), sighting.value());
      Json.writeTexts("frames", moments.framesOf(sighting), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
