package dev.borescope.internal.agent.threads;

import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.model.threads.Cycles;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import dev.borescope.internal.recording.control.ThreadDumpWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes a thread dump on the calling thread, and streams it out as it goes. */
public final class ThreadDumper {
  private static final long CPU_WINDOW_NANOS = 250_000_000;

  /** Threads are not all seen at one instant, so a cycle counts only if it stays. */
  private static final int DEADLOCK_CONFIRMATIONS = 2;

  private static final long CONFIRMATION_WAIT_NANOS = 50_000_000;
  private static final int MAX_REMEMBERED_FRAMES = 20_000;

  private final ThreadDumpWriter writer;
  private final ThreadScan scan = new ThreadScan(this::write);
  private final Map<List<StackTraceElement>, List<String>> stacks = new HashMap<>();
  private int rememberedFrames;

  private ThreadDumper(ThreadDumpWriter writer) throws ReflectiveOperationException {
    this.writer = writer;
  }

  /** Dumps one thread, or for {@link ThreadDump#NOBODY} all. */
  public static void dump(OutputStream out, long id) throws IOException {
    ThreadDumpWriter writer = new ThreadDumpWriter(out);
    try {
      if (id != ThreadDump.NOBODY) {
        new ThreadDumper(writer).dumpOne(id);
        return;
      }
      // First, so that the compilers and the collector are not shown busy with our own work.
      CpuWindow window = new CpuWindow(CPU_WINDOW_NANOS);
      new ThreadDumper(writer).dump(window);
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (OutOfMemoryError e) {
      writer.fail("the JVM has no memory left for a thread dump; use jcmd PID Thread.print");
    } catch (ReflectiveOperationException | RuntimeException | Error e) {
      writer.fail("the thread dump failed (" + e + "); use jcmd PID Thread.print, and report it");
    }
  }

  /** Applications do interrupt every thread that they can find. */
  static void pause(long nanos) {
    long deadline = System.nanoTime() + nanos;
    for (long left; (left = deadline - System.nanoTime()) > 0; ) {
      AgentThreads.pause(left);
    }
  }

  private void dump(CpuWindow window) throws IOException, ReflectiveOperationException {
    scan.scanAll();
    for (Cpu cpu : window.rows(scan.platform())) {
      writer.cpu(cpu);
    }
    Map<Long, Wait> waits = scan.waits();
    for (Map.Entry<Long, Wait> entry : waits.entrySet()) {
      writer.waits(entry.getKey(), entry.getValue());
    }
    for (List<Long> cycle : deadlocks(waits)) {
      writer.deadlock(cycle);
    }
    for (String note : scan.notes()) {
      writer.note(note);
    }
    writer.end(
        System.getProperty("java.vm.name", "") + ' ' + System.getProperty("java.vm.version", ""),
        window.nanos());
  }

  private void dumpOne(long id) throws IOException {
    scan.scanOne(id);
    for (Map.Entry<Long, Wait> entry : scan.waits().entrySet()) {
      writer.waits(entry.getKey(), entry.getValue());
    }
    writer.end("", 0);
  }

  private List<List<Long>> deadlocks(Map<Long, Wait> waits) throws ReflectiveOperationException {
    List<List<Long>> cycles = Cycles.in(waits);
    cycles.removeIf(cycle -> !canLast(cycle.stream().map(waits::get).toList()));
    for (int round = 0; round < DEADLOCK_CONFIRMATIONS && !cycles.isEmpty(); round++) {
      pause(CONFIRMATION_WAIT_NANOS);
      ThreadScan next = new ThreadScan(scanned -> {});
      next.scanAgain(scan, cycles.stream().flatMap(List::stream).toList());
      Map<Long, Wait> now = next.waits();
      cycles.removeIf(
          cycle -> !cycle.stream().allMatch(id -> Objects.equals(waits.get(id), now.get(id))));
    }
    return cycles;
  }

  /** A timeout ends a cycle, and one lock with two holders was seen as it changed hands. */
  private static boolean canLast(List<Wait> cycle) {
    return cycle.stream().noneMatch(Wait::timed)
        && cycle.stream().map(Wait::lock).distinct().count() == cycle.size();
  }

  private void write(ScannedThread scanned) {
    List<Held> monitors = new ArrayList<>();
    for (Held held : scanned.monitors()) {
      monitors.add(new Held(held.lock(), shownDepth(scanned.stack(), held.depth())));
    }
    Thread carrier = scanned.carrier();
    try {
      writer.thread(
          new JavaThread(
              scanned.id(),
              scanned.name(),
              scanned.virtual(),
              scanned.state(),
              carrier == null ? ThreadDump.NOBODY : scan.platform().idOf(carrier),
              textOf(scanned.stack()),
              monitors));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> textOf(List<StackTraceElement> stack) {
    List<String> text = stacks.get(stack);
    if (text == null) {
      rememberedFrames += 1 + stack.size();
      if (rememberedFrames > MAX_REMEMBERED_FRAMES) {
        stacks.clear();
        rememberedFrames = 0;
      }
      text = stack.stream().filter(ThreadDumper::isShown).map(ThreadDumper::textOf).toList();
      stacks.put(stack, text);
      if (stack.size() >= ScannedThread.MAX_FRAMES) {
        scan.notes().add("Of a stack deeper than 1,024 frames, only the innermost are seen.");
      }
    }
    return text;
  }

  private static String textOf(StackTraceElement frame) {
    String file = Objects.requireNonNullElse(frame.getFileName(), "Unknown Source");
    String place = frame.getLineNumber() < 0 ? file : file + ':' + frame.getLineNumber();
    return frame.getClassName()
        + '.'
        + frame.getMethodName()
        + '('
        + (frame.isNativeMethod() ? "Native Method" : place)
        + ')';
  }

  private static int shownDepth(List<StackTraceElement> stack, int depth) {
    return depth < 0 || depth >= stack.size()
        ? -1
        : (int) stack.subList(0, depth).stream().filter(ThreadDumper::isShown).count();
  }

  /** The hidden classes behind lambdas have addresses in their names, and say nothing. */
  private static boolean isShown(StackTraceElement frame) {
    return frame.getClassName().indexOf('/') < 0;
  }
}
