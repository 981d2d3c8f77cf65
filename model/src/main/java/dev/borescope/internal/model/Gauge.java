package dev.borescope.internal.model;

import org.jspecify.annotations.Nullable;

/** Something about a JVM that is read over time. Sizes are bytes, and times nanoseconds. */
public enum Gauge {
  RESIDENT("residentBytes"),
  /** The container's, or else the machine's. */
  MEMORY_LIMIT("memoryLimitBytes"),
  HEAP("heapBytes"),
  HEAP_COMMITTED("heapCommittedBytes"),
  HEAP_LIMIT("heapLimitBytes"),
  /** It includes the old generation's garbage. */
  HEAP_AFTER_GC("heapAfterGcBytes"),
  /** The same, but only after collections of the whole heap. */
  HEAP_LIVE("heapLiveBytes"),
  METASPACE("metaspaceBytes"),
  CODE_CACHE("codeCacheBytes"),
  CODE_CACHE_LIMIT("codeCacheLimitBytes"),
  /** How often the JIT has found no room, since the JVM started. */
  CODE_CACHE_FULL("codeCacheFull"),
  /** One while it is switched off for that. */
  COMPILER_OFF("compilerOff"),
  /** The kernel's count, with the JVM's own threads and no virtual ones. */
  THREADS("threads"),
  /** Since the process started. */
  CPU("cpuNanos"),
  /** Read once, as a file begins. */
  UPTIME("uptimeNanos"),
  /** The container's quota, in thousandths of a CPU. */
  CPU_LIMIT("cpuLimitMillis"),
  /** The quota's periods in which the container ran, and those in which it was stopped. */
  PERIODS("periods"),
  THROTTLED_PERIODS("throttledPeriods"),
  /** Summed over CPUs. */
  THROTTLED("throttledNanos");

  /** Its name in files and in JSON. */
  public final String id;

  Gauge(String id) {
    this.id = id;
  }

  /** Null for one of a later release. */
  public static @Nullable Gauge withId(String id) {
    for (Gauge gauge : values()) {
      if (gauge.id.equals(id)) {
        return gauge;
      }
    }
    return null;
  }
}
