package dev.borescope.internal.report.top;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.threads.ThreadPoll;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that {@code top} shows at one moment. Each list has its busiest first. */
public final class Snapshot {
  /** The JVM that is watched. Its version is empty if unknown. */
  public record Jvm(long pid, String program, String version) {}

  public final Jvm jvm;
  public final ThreadPoll poll;
  public final Recent recent;
  public final HotMethods methods;
  public final ThreadRows threads;

  /** Null unless requests are recorded. */
  public final @Nullable List<EndpointRow> endpoints;

  public Snapshot(Jvm jvm, ThreadPoll poll, Recent recent, boolean hasEndpoints) {
    this.jvm = jvm;
    this.poll = poll;
    this.recent = recent;
    methods = new HotMethods(recent);
    threads = new ThreadRows(poll, methods);
    endpoints = hasEndpoints ? EndpointRow.allOf(recent) : null;
  }

  /** Negative if it is not known. */
  long gauge(Gauge gauge) {
    return recent.gauges().getOrDefault(gauge, -1L);
  }

  /** Of the container's recent periods, the share in which its quota stopped it. */
  double throttledShare() {
    return shareOf((double) growthOf(Gauge.THROTTLED_PERIODS), (double) growthOf(Gauge.PERIODS));
  }

  long uptimeNanos() {
    long atStart = gauge(Gauge.UPTIME);
    return atStart < 0 ? -1 : atStart + recent.now() - recent.start();
  }

  static double shareOf(double part, double whole) {
    return whole <= 0 ? 0 : part / whole;
  }

  private long growthOf(Gauge gauge) {
    return gauge(gauge) - recent.gaugesBefore().getOrDefault(gauge, -1L);
  }
}
