package dev.borescope.internal.agent.threads;

import dev.borescope.internal.agent.platform.HotSpotThreads;
import dev.borescope.internal.agent.platform.KernelThreads;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Every kernel thread's CPU clock at both ends of a short wait, which shows who is busy now. */
final class CpuWindow {
  private final Map<Integer, Long> before;
  private final Map<Integer, Long> after;
  private final long nanos;

  CpuWindow(long lengthNanos) throws IOException {
    long start = System.nanoTime();
    before = readClocks();
    ThreadDumper.pause(lengthNanos);
    nanos = System.nanoTime() - start;
    after = readClocks();
    after.remove(Linux.tid());
  }

  long nanos() {
    return nanos;
  }

  List<Cpu> rows(HotSpotThreads platform) {
    Map<Integer, Thread> javaThreads = new HashMap<>();
    platform.all().forEach(thread -> javaThreads.put(platform.kernelIdOf(thread), thread));
    List<Cpu> rows = new ArrayList<>();
    after.forEach(
        (tid, total) -> {
          Thread thread = javaThreads.get(tid);
          long recent = Math.max(0, total - before.getOrDefault(tid, 0L));
          rows.add(
              thread == null
                  ? new Cpu(tid, ThreadDump.NOBODY, kernelName(tid), total, recent)
                  : new Cpu(tid, platform.idOf(thread), thread.getName(), total, recent));
        });
    return rows;
  }

  private static Map<Integer, Long> readClocks() throws IOException {
    Map<Integer, Long> clocks = new HashMap<>();
    for (int tid : Linux.threadIds(256)) {
      long nanos = Linux.threadCpuNanos(tid);
      if (nanos != Linux.GONE) {
        clocks.put(tid, nanos);
      }
    }
    return clocks;
  }

  private static String kernelName(int tid) {
    return Objects.requireNonNullElse(KernelThreads.name(tid), "ended");
  }
}
