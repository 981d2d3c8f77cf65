package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.util.ArrayList;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** An event's type is found by binding it to each candidate, until Jackson accepts one. */
@Answer(
    causes = Cause.EXCEPTIONS,
    names = {"EventIngest.decode", "UnrecognizedPropertyException"})
@Scenario(jdk = 21, load = @Load(path = "/ingest", clients = 2, pauseMillis = 20))
@RestController
public class EventIngest {
  private static final List<Class<?>> TYPES =
      List.of(Signup.class, Purchase.class, Refund.class, Review.class, Click.class);

  private final JsonMapper mapper =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  record Signup(String email) {}

  record Purchase(String basket) {}

  record Refund(String receipt) {}

  record Review(String text) {}

  record Click(String link) {}

  @GetMapping("/ingest")
  int ingest() {
    List<Object> events = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      events.add(decode("{\"link\":\"/products/" + i + "\"}"));
    }
    return events.size();
  }

  private Object decode(String json) {
    for (Class<?> type : TYPES) {
      try {
        return mapper.readValue(json, type);
      } catch (DatabindException e) {
        // It is of another type.
      }
    }
    throw new IllegalArgumentException("unknown event: " + json);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(EventIngest.class));
  }
}
