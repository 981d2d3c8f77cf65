package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.Gauge;
import java.util.Arrays;
import java.util.Objects;

/** Reads the gauges that need no event. It pauses no thread, and loads none of JMX. */
final class GaugeReader {
  private static final int KB = 1024;

  private final ControlGroup container =
      new ControlGroup(Figures.read("/proc/self/cgroup"), "/sys/fs/cgroup");
  private final long machineBytes = KB * Figures.after(Figures.read("/proc/meminfo"), "MemTotal:");

  /** By the gauges' ordinals. A reading that is unknown is negative. */
  long[] read() {
    long[] readings = new long[Gauge.values().length];
    Arrays.fill(readings, Figures.ABSENT);
    String status = Figures.read("/proc/self/status");
    readings[Gauge.RESIDENT.ordinal()] = KB * Figures.after(status, "VmRSS:");
    readings[Gauge.THREADS.ordinal()] = Figures.after(status, "\nThreads:");
    readings[Gauge.CPU.ordinal()] = Linux.processCpuNanos();
    long limit = container.memoryLimit();
    readings[Gauge.MEMORY_LIMIT.ordinal()] =
        limit > 0 && limit < machineBytes ? limit : machineBytes;
    container.readCpu(readings);

    Runtime runtime = Runtime.getRuntime();
    long committed = runtime.totalMemory();
    readings[Gauge.HEAP.ordinal()] = committed - runtime.freeMemory();
    readings[Gauge.HEAP_COMMITTED.ordinal()] = committed;
    readings[Gauge.HEAP_LIMIT.ordinal()] = runtime.maxMemory();
    String metaspace = answerTo("VM.metaspace basic scale=1");
    // Without a class space there is one figure.
    readings[Gauge.METASPACE.ordinal()] =
        Figures.after(metaspace, metaspace.contains("Both:") ? "Both:" : "Usage:");
    readCodeCache(answerTo("Compiler.codecache"), readings);
    return readings;
  }

  /** It has a line for each of its heaps, if it has several, and in some releases one for all. */
  static void readCodeCache(String answer, long[] readings) {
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
      readings[Gauge.CODE_CACHE.ordinal()] = used;
      readings[Gauge.CODE_CACHE_LIMIT.ordinal()] = size;
      readings[Gauge.CODE_CACHE_FULL.ordinal()] = Figures.after(answer, "full_count=");
      readings[Gauge.COMPILER_OFF.ordinal()] = answer.contains("disabled (not enough") ? 1 : 0;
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
