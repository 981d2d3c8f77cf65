package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.stream.IntStream;

/** Parallel streams are sized for the host's cores, and spend the container's quota at once. */
@Answer(causes = Cause.THROTTLING)
@Scenario(
    jdk = 21,
    cpuPercent = 40,
    flags = {"-XX:ActiveProcessorCount=12", "-XX:+UseParallelGC"},
    load = @Load(path = "/premium", clients = 2, pauseMillis = 100),
    browsers = 4)
public final class PremiumQuotes {
  private static long premium() {
    return IntStream.range(0, 700).parallel().mapToLong(scenario -> Paperwork.process()).sum();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jdk("/premium", PremiumQuotes::premium));
  }
}
