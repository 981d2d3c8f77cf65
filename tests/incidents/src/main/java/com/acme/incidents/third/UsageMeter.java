package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Usage is stored from inside a concurrent map's {@code compute}, and one tenant has most of it.
 */
@Answer(causes = Cause.LOCK, names = "UsageMeter.count|UsageMeter.store")
@Scenario(
    flags = "-XX:+UseParallelGC",
    load = @Load(path = "/meter", clients = 16, pauseMillis = 15))
public final class UsageMeter {
  private static final int STORE_MILLIS = 12;

  private final Map<String, Long> calls = new ConcurrentHashMap<>();

  private static long store(long total) {
    try {
      Thread.sleep(STORE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return total;
  }

  private String count() {
    String tenant = Program.random(10) == 0 ? "tenant-" + Program.random(50) : "marketplace";
    Long total = calls.compute(tenant, (key, before) -> store(before == null ? 1 : before + 1));
    return tenant + " " + total + " " + Paperwork.process();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/meter", new UsageMeter()::count)));
  }
}
