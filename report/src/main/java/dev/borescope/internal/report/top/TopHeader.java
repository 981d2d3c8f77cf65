package dev.borescope.internal.report.top;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.report.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Words the summary above {@code top}'s tables. Each line has what matters most first. */
public final class TopHeader {
  /** Less than this may only be the time between two readings of clocks. */
  private static final double NOTABLE_ENDED_CORES = 0.02;

  private static final long NOTABLE_AGE_NANOS = 2_500_000_000L;

  private static final String NOT_KNOWN = "-";

  private final Snapshot snapshot;
  private final ThreadPoll poll;
  private final ThreadRows threads;

  private TopHeader(Snapshot snapshot) {
    this.snapshot = snapshot;
    poll = snapshot.poll;
    threads = snapshot.threads;
  }

  /** The lines are not yet safe to print. */
  public static List<String> of(Snapshot snapshot) {
    TopHeader header = new TopHeader(snapshot);
    List<String> lines = new ArrayList<>();
    lines.add(header.title());
    lines.add("CPU      " + header.cpu());
    lines.add("Threads  " + states(snapshot.threads.allPlatform));
    if (!snapshot.threads.virtual.isEmpty()) {
      lines.add("Virtual  " + header.virtual());
    }
    lines.add("Heap     " + header.heap());
    lines.add("Memory   " + header.memory());
    lines.add("GC       " + header.collections());
    return lines;
  }

  /** In percent of one core, as {@code top} has it. */
  public static String percent(double cores) {
    return String.format(Locale.ROOT, "%.1f", 100 * cores);
  }

  /** To the second. */
  public static String seconds(long nanos) {
    Duration time = Duration.ofSeconds(Math.round(nanos / 1e9));
    if (time.toDays() > 0) {
      return time.toDays() + " d " + time.toHoursPart() + " h";
    }
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
    return (time.toMinutes() > 0 ? time.toMinutes() + " min " : "") + time.toSecondsPart() + " s";
  }

  private String title() {
    Snapshot.Jvm jvm = snapshot.jvm;
    long uptime = snapshot.uptimeNanos();
    return jvm.program().substring(jvm.program().lastIndexOf('/') + 1)
        + ", pid "
        + jvm.pid()
        + (jvm.version().isEmpty() ? "" : ", JDK " + jvm.version())
        + (uptime < 0 ? "" : ", up " + seconds(uptime));
  }

  private String cpu() {
    long quota = snapshot.gauge(Gauge.CPU_LIMIT);
    long most = 100L * poll.processors();
    long throttled = Math.round(100 * snapshot.throttledShare());
    double ended = threads.endedCores();
    return percent(threads.processCores)
        + "% of "
        + (quota > 0 ? Math.min(most, quota / 10) : most)
        + "%"
        + (throttled > 0 ? ", throttled in " + throttled + "% of periods" : "")
        + ": Java threads "
        + percent(threads.javaCores)
        + (ended >= NOTABLE_ENDED_CORES ? ", ended " + percent(ended) : "")
        + ", JVM and native "
        + percent(threads.nativeCores)
        + ", Borescope "
        + percent(threads.ownCores);
  }

  private String virtual() {
    long age = poll.virtual().ageNanos();
    return states(threads.allVirtual)
        + (age >= NOTABLE_AGE_NANOS ? "; counted " + seconds(age) + " ago" : "")
        + (poll.virtual().isComplete() ? "" : "; only those of executors");
  }

  private static String states(ThreadRows.Pool pool) {
    List<String> parts = new ArrayList<>();
    for (State state : State.values()) {
      if (pool.count(state) > 0) {
        parts.add(String.format(Locale.ROOT, "%,d %s", pool.count(state), state.word()));
      }
    }
    return String.format(Locale.ROOT, "%,d", pool.size())
        + (parts.isEmpty() ? "" : ": " + String.join(", ", parts));
  }

  private String heap() {
    return Text.size(poll.heapBytes())
        + " of "
        + Text.size(poll.heapLimit())
        + " ("
        + Math.round(100.0 * poll.heapBytes() / poll.heapLimit())
        + "%)"
        + size(", ", Gauge.HEAP_AFTER_GC, " after the last GC")
        + size(", ", Gauge.HEAP_COMMITTED, " committed");
  }

  private String memory() {
    if (snapshot.gauge(Gauge.RESIDENT) < 0) {
      return NOT_KNOWN;
    }
    return size("", Gauge.RESIDENT, " resident")
        + size(" of ", Gauge.MEMORY_LIMIT, "")
        + size(", metaspace ", Gauge.METASPACE, "")
        + size(", code ", Gauge.CODE_CACHE, "")
        + size(" of ", Gauge.CODE_CACHE_LIMIT, "")
        + (snapshot.gauge(Gauge.COMPILER_OFF) > 0 ? " (full: the JIT is off)" : "");
  }

  private String collections() {
    Recent recent = snapshot.recent;
    if (recent.windowNanos() <= 0 || poll.isHeapFull()) {
      return NOT_KNOWN;
    }
    GcFigures gc = GcFigures.of(recent);
    String window = " in " + seconds(Math.max(1_000_000_000, recent.windowNanos()));
    String line =
        gc.pauses().isEmpty()
            ? "no pause" + window
            : Text.count(gc.pauses().size(), "pause")
                + window
                + ", "
                + Text.percent(gc.pausedNanos(), recent.windowNanos())
                + " of the time, longest "
                + Text.duration(gc.longestNanos());
    if (gc.stalls() > 0) {
      line += "; " + Text.count(gc.stalls(), "stall") + ", " + Text.duration(gc.stalledNanos());
    }
    long full = gc.pauses().stream().filter(it -> it.collector().startsWith("Full")).count();
    line += full > 0 ? "; " + full + " full" : "";
    line += gc.cycles() > 0 ? "; " + Text.count(gc.cycles(), "concurrent cycle") : "";
    if (gc.pauses().isEmpty() && !recent.pauses().isEmpty()) {
      Pause last = recent.pauses().get(recent.pauses().size() - 1);
      line +=
          "; the last, "
              + seconds(recent.now() - last.start())
              + " ago, took "
              + Text.duration(last.pausedNanos());
    }
    return line;
  }

  /** Empty if the gauge is not known. */
  private String size(String before, Gauge gauge, String after) {
    long bytes = snapshot.gauge(gauge);
    return bytes < 0 ? "" : before + Text.size(bytes) + after;
  }
}
