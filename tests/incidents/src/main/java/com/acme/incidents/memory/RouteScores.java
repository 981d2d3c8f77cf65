package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.HashMap;
import java.util.Map;

/** Each query boxes a large table that lives just long enough to be copied by the collector. */
@Answer(causes = Cause.ALLOCATION, names = "RouteScores.score")
@Scenario(
    flags = {"-Xmx96m", "-XX:+UseSerialGC"},
    launched = true)
public final class RouteScores {
  private static int score() {
    Map<Long, Double> scores = new HashMap<>();
    for (long stop = 0; stop < 300_000; stop++) {
      scores.put(stop, stop * 0.5);
    }
    return scores.size();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("router", 1, 5, () -> Program.use(score()));
    Threads.loop("visitor", 6, 10, Catalogue::browse);
    Program.run();
  }
}
