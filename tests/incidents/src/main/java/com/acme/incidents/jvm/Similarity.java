package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.Map;
import java.util.Random;

/** A watchdog's thread dumps would be harmless, but each waits for a loop that has no poll. */
@Answer(causes = Cause.SAFEPOINT, names = "Similarity.correlate")
@Scenario(flags = "-XX:+UseSerialGC", browsers = 10)
public final class Similarity {
  private static final double[] RATINGS = new Random(1).doubles(1 << 12).toArray();

  private static double correlate(int pairs) {
    double sum = 0;
    for (int i = 0; i < pairs; i++) {
      sum = sum * 0.999 + RATINGS[i & 4095] * RATINGS[(i >> 12) & 4095];
    }
    return sum;
  }

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 50_000; i++) {
      Program.use(correlate(1000));
    }
    Threads.loop("recommender", 1, 300, () -> Program.use(correlate(300_000_000)));
    Threads.loop("watchdog", 1, 150, () -> Program.use(Thread.getAllStackTraces().size()));
    Program.serve(Servers.jetty(Map.of()));
  }
}
