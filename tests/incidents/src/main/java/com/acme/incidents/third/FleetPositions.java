package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A service keeps every position that it is sent, in a field, though it reads only the last. */
@Answer(causes = Cause.HEAP, names = "Tracker.accept|FleetPositions.report")
@Scenario(
    flags = {"-Xmx384m", "-XX:+UseG1GC"},
    load = @Load(path = "/positions/#", clients = 4, pauseMillis = 25))
@RestController
public class FleetPositions {
  private final Tracker tracker = new Tracker();

  record Position(int van, Instant at, double latitude, double longitude, String street) {}

  private static final class Tracker {
    private final Map<Integer, List<Position>> routes = new HashMap<>();

    synchronized Position accept(int van, String[] fixes) {
      List<Position> route = routes.computeIfAbsent(van, id -> new ArrayList<>());
      for (String fix : fixes) {
        String[] parts = fix.split(",", -1);
        route.add(
            new Position(
                van,
                Instant.now(),
                Integer.parseInt(parts[0]) / 1e5,
                Integer.parseInt(parts[1]) / 1e5,
                parts[2]));
      }
      return route.get(route.size() - 1);
    }
  }

  @GetMapping("/positions/{id}")
  Position report(@PathVariable("id") int id) {
    return tracker.accept(id % 300, upload().split("\n", -1));
  }

  private static String upload() {
    return IntStream.range(0, 400)
        .mapToObj(
            i ->
                (5_100_000 + Program.random(90_000))
                    + ","
                    + Program.random(90_000)
                    + ","
                    + i
                    + " Harbour Road, Eastern Industrial Estate")
        .collect(Collectors.joining("\n"));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(FleetPositions.class));
  }
}
