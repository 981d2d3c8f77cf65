package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.internal.report.requests.RequestEvents;
import dev.borescope.internal.report.requests.SlowRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The slowest requests for the page, and which events were done for each of them. */
final class RequestData {
  private final List<SlowRequest> requests;
  private final RequestEvents belonging;

  /** By a request's number in its JVM: places in the list. */
  private final Map<Long, List<Integer>> places = new HashMap<>();

  RequestData(Profiles profiles, List<SlowRequest> requests) {
    this.requests = requests;
    belonging = new RequestEvents(profiles);
    for (int place = 0; place < requests.size(); place++) {
      places.computeIfAbsent(requests.get(place).number(), absent -> new ArrayList<>()).add(place);
    }
  }

  boolean isEmpty() {
    return requests.isEmpty();
  }

  /** The place of an event's request in the list, from 1; zero if it is not listed. */
  int placeOf(Events events, int event) {
    for (int place : places.getOrDefault(events.request(event), List.of())) {
      SlowRequest request = requests.get(place);
      if (belonging.partOf(events, event, request.lane(), request.start(), request.nanos()) > 0) {
        return place + 1;
      }
    }
    return 0;
  }

  static void writeFields(List<SlowRequest> requests, TimelineData timeline, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("slowRequests");
    for (SlowRequest request : requests) {
      json.writeStartObject();
      Page.writeText("endpoint", request.endpoint(), json);
      Page.writeText("outcome", request.isOpen() ? "open" : request.failed() ? "error" : "", json);
      Page.writeText("reason", request.reason(), json);
      Page.writeText("trace", request.traceId(), json);
      json.writeNumberField("thread", timeline.threadOf(request.lane()));
      json.writeNumberField("start", timeline.since(request.start()));
      json.writeNumberField("nanos", request.nanos());
      json.writeNumberField("median", request.medianNanos());
      json.writeObjectFieldStart("parts");
      for (Part part : Part.values()) {
        json.writeNumberField(part.id, request.split().of(part));
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
