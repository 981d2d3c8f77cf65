package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.Gauge;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Reads the gauges that need no event. It pauses no thread, and loads none of JMX. */
final class GaugeReader {
  private static final int KB = 1024;

  private final ControlGroup container =
      new ControlGroup(Figures.read("/proc/self/cgroup"), "/sys/fs/cgroup");
  private final long machineBytes = KB * Figures.after(Figures.read("/proc/meminfo"), "MemTotal:");

  /** A reading that is unknown is negative, or left out. */
  Map<Gauge, Long> read() {
    // An EnumMap uses reflection, which is slow to load.
    Map<Gauge, Long> readings = new HashMap<>();
    String status = Figures.read("/proc/self/status");
    readings.put(Gauge.RESIDENT, KB * Figures.after(status, "VmRSS:"));
    readings.put(Gauge.THREADS, Figures.after(status, "\nThreads:"));
    readings.put(Gauge.CPU, Linux.processCpuNanos());
    long limit = container.memoryLimit();
    readings.put(Gauge.MEMORY_LIMIT, limit > 0 && limit < machineBytes ? limit : machineBytes);
    container.readCpu(readings);

    Runtime runtime = Runtime.getRuntime();
    long committed = runtime.totalMemory();
    readings.put(Gauge.HEAP, committed - runtime.freeMemory());
    readings.put(Gauge.HEAP_COMMITTED, committed);
    readings.put(Gauge.HEAP_LIMIT, runtime.maxMemory());
    String metaspace = answerTo("VM.metaspace basic scale=1");
    // Without a class space there is one figure.
    readings.put(
        Gauge.METASPACE,
        Figures.after(metaspace, metaspace.contains("Both:") ? "Both:" : "Usage:"));
    readCodeCache(answerTo("Compiler.codecache"), readings);
    return readings;
  }

  static long uptimeNanos() {
    return 1_000_000_000 * Figures.after(answerTo("VM.uptime"), "");
  }

  /** It has a line for each of its heaps, if it has several, and in some releases one for all. */
  private static void readCodeCache(String answer, Map<Gauge, Long> readings) {
    String start = answer.contains("CodeHeap") ? "CodeHeap" : "CodeCache:";
    long size = 0;
    long used = 0;
    for (String line : answer.split("\n", 0)) {
      if (line.startsWith(start)) {
        size += KB * Figures.after(line, " size=");
        used += KB * Figures.after(line, " used=");
      }
    }
    if (size > 0) {
      readings.put(Gauge.CODE_CACHE, used);
      readings.put(Gauge.CODE_CACHE_LIMIT, size);
      readings.put(Gauge.CODE_CACHE_FULL, Figures.after(answer, "full_count="));
      readings.put(Gauge.COMPILER_OFF, answer.contains("disabled (not enough") ? 1L : 0L);
    }
  }

  private static String answerTo(String command) {
    try {
      return Objects.requireNonNullElse(JvmLog.diagnose(command), "");
    } catch (IllegalArgumentException unknownToThisJvm) {
      return "";
    }
  }
}
