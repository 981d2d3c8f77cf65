package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** A request's breadcrumbs are in a thread local, which a pooled thread never clears. */
@Answer(causes = Cause.HEAP, names = "QuoteTracing.note|QuoteTracing.quote")
@Scenario(
    jdk = 21,
    flags = {"-Xmx384m", "-XX:+UseG1GC"},
    load = @Load(path = "/quote", clients = 4, pauseMillis = 25))
public final class QuoteTracing {
  private static final ThreadLocal<Deque<Breadcrumb>> TRAIL =
      ThreadLocal.withInitial(ArrayDeque::new);

  private record Breadcrumb(Instant at, String step, Map<String, String> details) {}

  private static void note(String step, int product) {
    Map<String, String> details = new HashMap<>();
    details.put("product", Integer.toString(product));
    details.put("thread", Thread.currentThread().getName());
    TRAIL.get().add(new Breadcrumb(Instant.now(), step, details));
  }

  private static String quote() {
    StringBuilder lines = new StringBuilder();
    for (int line = 0; line < 200; line++) {
      int product = Program.random(Catalogue.SIZE);
      note("priced", product);
      lines.append(Catalogue.describe(product)).append('\n');
    }
    return lines.toString();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/quote", QuoteTracing::quote)));
  }
}
