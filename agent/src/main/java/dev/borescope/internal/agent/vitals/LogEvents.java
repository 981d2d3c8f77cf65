package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import java.util.List;

/** Writes what each line of the {@link JvmLog} says. For the feed's thread. */
final class LogEvents {
  private static final ThreadIdentity JVM = ThreadIdentity.named(ThreadIdentity.JVM);

  /** What G1 says of a young collection before its cause. */
  private static final List<String> SORTS =
      List.of("Normal", "Concurrent Start", "Prepare Mixed", "Mixed");

  private final Output output;
  private final long beganAt;
  private final long heapLimit = Runtime.getRuntime().maxMemory();

  /** A line with several records may be tried again, after the heap ran out. */
  private int written;

  private int reached;

  LogEvents(Output output) {
    this.output = output;
    beganAt = output.start().nanoTime();
  }

  /** The stack is that which caused the line, or the empty one. */
  void write(LogLine line, int stack) {
    if (line.time - beganAt < 0) {
      return;
    }
    reached = 0;
    String text = line.text;
    if (text.startsWith("Safepoint \"")) {
      safepoint(line);
    } else if (text.startsWith("GC(")) {
      collection(line);
    } else if (text.startsWith("Allocation Stall (")) {
      span(JvmKinds.STALLS, line.time - line.nanos(), line.nanos(), LabelSet.EMPTY);
    } else if (text.equals("System.gc()")) {
      count(JvmKinds.GC_CALLS, line, stack, "");
    } else if (text.equals("Thread.start()")) {
      count(JvmKinds.STARTS, line, stack, "");
    } else if (text.contains("::") && text.contains("made not entrant")) {
      if (!line.isUsual) {
        count(JvmKinds.DISCARDS, line, stack, line.method());
      }
      LogListener listener = JvmLog.listener;
      if (listener != null && !line.isOfProfilingCode()) {
        listener.discarded(
            line.time, line.method(), text.substring(text.indexOf("made not entrant")));
      }
    }
    written = 0;
  }

  void gauge(Gauge gauge, long nanoTime, long value) {
    output.write(
        new Sample(
            JvmKinds.GAUGES,
            timeOf(nanoTime),
            JVM,
            StackTable.EMPTY,
            JvmKinds.GAUGES.labelled(gauge.id),
            1,
            value));
  }

  private void safepoint(LogLine line) {
    String operation = line.between("\"", "\"");
    long total = Figures.after(line.text, "Total:");
    long reaching = Figures.after(line.text, "Reaching safepoint:");
    if (reaching < 0 || total < reaching) {
      return;
    }
    long start = line.time - total;
    LabelSet labels = JvmKinds.SAFEPOINTS.labelled(operation);
    span(JvmKinds.SAFEPOINTS, start, total, labels);
    span(JvmKinds.REACHING, start, reaching, labels);
    // ZGC, in either form, logs its pauses only as safepoints.
    if (operation.startsWith("Mark", 1) || operation.startsWith("Relocate", 1)) {
      pause(line.time, total - reaching, "ZGC " + operation.substring(1), "", 0);
    }
    LogListener listener = JvmLog.listener;
    if (listener != null) {
      listener.safepoint(line.time, operation, total, reaching);
    }
  }

  private void collection(LogLine line) {
    String phase = line.phase();
    List<String> remarks = line.remarks();
    long heap = Math.min(heapLimit, line.heapAfter());
    boolean isWhole =
        phase.equals("Pause Full")
            || phase.equals("Major Collection")
            || phase.equals("Garbage Collection");
    if (phase.startsWith("Pause ")) {
      boolean hasCause = isWhole || phase.equals("Pause Young");
      boolean isMixed = remarks.contains("Mixed");
      remarks.removeAll(SORTS);
      String name = isMixed ? "Mixed" : phase.substring("Pause ".length());
      // G1's marking pauses leave the young generation as it is.
      pause(
          line.time,
          line.nanos(),
          hasCause ? name + " collection" : name,
          hasCause && !remarks.isEmpty() ? remarks.get(0) : "",
          hasCause || phase.contains("Degenerated") ? heap : 0);
    } else if (heap >= 0) {
      if (phase.endsWith("Collection")) {
        LabelSet labels =
            JvmKinds.CYCLES
                .labelled(phase)
                .with(JvmKinds.CAUSE, remarks.isEmpty() ? "" : remarks.get(0));
        span(JvmKinds.CYCLES, line.time - line.nanos(), line.nanos(), labels);
      }
      gauge(Gauge.HEAP_AFTER_GC, line.time, heap);
    }
    if (isWhole && heap >= 0) {
      gauge(Gauge.HEAP_LIVE, line.time, heap);
    }
  }

  private void pause(long end, long nanos, String collector, String cause, long heap) {
    if (isNew()) {
      output.writer.pause(
          new Pause(
              "",
              timeOf(end - nanos),
              nanos,
              1,
              nanos,
              collector,
              cause,
              Math.max(0, heap),
              heap > 0 ? heapLimit : 0));
      written++;
    }
  }

  private void span(Kind kind, long start, long nanos, LabelSet labels) {
    if (isNew()) {
      output.write(
          new Sample(kind, timeOf(start), nanos, JVM, StackTable.EMPTY, labels, null, 1, nanos));
      written++;
    }
  }

  private void count(Kind kind, LogLine line, int stack, String label) {
    output.write(new Sample(kind, timeOf(line.time), JVM, stack, kind.labelled(label), 1, 1));
  }

  private boolean isNew() {
    return ++reached > written;
  }

  private long timeOf(long nanoTime) {
    return Math.max(0, output.since(nanoTime));
  }
}
