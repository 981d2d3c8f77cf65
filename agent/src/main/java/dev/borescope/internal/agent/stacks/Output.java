package dev.borescope.internal.agent.stacks;

import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What recorders write to. For the recording's thread alone. */
public final class Output {
  /** The longest that anything may wait to be written. */
  public static final long CALM_WAIT_NANOS = 200_000_000;

  private static final long BUSY_WAIT_NANOS = 20_000_000;

  /** An eighth of the smallest ring, which is what the next wait should bring at most. */
  private static final int BUSY_WORDS = 1 << 15;

  /** Names and labels are forgotten beyond this many, and then written again. */
  private static final int MAX_TEXTS = 4096;

  /** Ids for thread names start above the kernel's, which CPU samples use. */
  private static final int FIRST_THREAD_ID = 1 << 22;

  public final BoreWriter writer;
  public final StackTable stacks;
  public final RingReader ring;
  public final StartTime start;

  /** Where native code may append whole chunks, or -1. */
  public final int descriptor;

  private final Measurements measurements;
  private final Map<String, Integer> threadIds = new HashMap<>();
  private final Map<String, Integer> labelIds = new HashMap<>();
  private final Set<String> notes = new HashSet<>();
  private @Nullable JvmtiFrames jvmtiFrames;
  private long collectedAt = System.nanoTime();

  public Output(BoreWriter writer, int descriptor, StartTime start, Measurements measurements) {
    this.writer = writer;
    this.descriptor = descriptor;
    this.start = start;
    this.measurements = measurements;
    this.stacks = new StackTable(writer);
    this.ring = new RingReader(this, measurements);
  }

  /** Writes what threads have handed over, and returns how long the next call can wait. */
  public long collect() {
    long words = measurements.usesWalker() ? ring.drain() : 0;
    for (Measurement next; (next = measurements.firstTraced()) != null; words += 64) {
      if (next.countsInProbes() || !isInProbe(next.trace)) {
        write(next, tracedStack(next));
      }
      measurements.firstTracedWritten();
    }
    long now = System.nanoTime();
    long untilBusy = (now - collectedAt) / (words + 1) * BUSY_WORDS;
    collectedAt = now;
    return Math.max(BUSY_WAIT_NANOS, Math.min(CALM_WAIT_NANOS, untilBusy));
  }

  /** Writes what a report must know about the measurements as a whole. Call once, at the end. */
  public void finish() {
    if (measurements.lostCount() > 0) {
      note(
          measurements.lostCount() + " measurements came too fast to be written, and are missing.");
    }
  }

  /** Says how a sampler takes the stacks of running threads. */
  public void describeSampler(Kind kind) {
    String obstacle = measurements.obstacle();
    String sampler = obstacle == null ? Bore.TIMER_SAMPLER : Bore.JVMTI_SAMPLER;
    writer.property(kind.id() + Bore.SAMPLER_SUFFIX, sampler);
    if (obstacle != null) {
      note(kind, "Stacks were taken through JVMTI, because " + obstacle + ".");
    } else if (measurements.hasImpreciseCode) {
      note(
          kind,
          (measurements.hasJvmti() ? "In code that was compiled before this recording, an" : "An")
              + " inlined method's time can go to its"
              + " caller. Start the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.");
    }
  }

  /**
   * Takes any thread's stack through JVMTI. A running thread answers at its next safepoint poll.
   *
   * @throws JvmtiException if the thread has ended
   */
  public int stackOf(Thread thread) {
    return jvmtiFrames()
        .stackOf(measurements.jvmti().stacks().trace(thread, JvmtiFrames.TO_ASK_FOR), false);
  }

  /** Numbers a stack that JVMTI gave, innermost first. */
  public int stackOf(List<Location> trace) {
    return jvmtiFrames().stackOf(trace, false);
  }

  /** Adds to a profile. The label may be empty. */
  public void measure(
      Kind kind, long nanoTime, String thread, int stack, String label, long count, long value) {
    writer.measurement(
        kind, since(nanoTime), threadId(thread), stack, labelId(label), count, value);
  }

  /** Writes a sentence for every report, once. Returns whether it is new. */
  public boolean note(String sentence) {
    if (notes.contains(sentence)) {
      return false;
    }
    writer.note(sentence);
    return notes.add(sentence);
  }

  /** The same for the reports of one recorder's kinds. */
  public boolean note(Kind kind, String sentence) {
    String key = kind.id() + sentence;
    if (notes.contains(key)) {
      return false;
    }
    writer.note(kind, sentence);
    return notes.add(key);
  }

  /** A {@link System#nanoTime} as a time of the recording. */
  public long since(long nanoTime) {
    return Math.max(0, nanoTime - start.nanoTime());
  }

  /** The id of a thread's name, good until the next call. */
  public int threadId(String name) {
    Integer id = threadIds.get(name);
    if (id == null) {
      id = FIRST_THREAD_ID + makeRoom(threadIds);
      writer.thread(id, name);
      threadIds.put(name, id);
    }
    return id;
  }

  /** The id of a label, good until the next call. */
  public int labelId(String label) {
    Integer id = label.isEmpty() ? Integer.valueOf(0) : labelIds.get(label);
    if (id == null) {
      id = 1 + makeRoom(labelIds);
      writer.label(id, label);
      labelIds.put(label, id);
    }
    return id;
  }

  /** A thread's name. Virtual threads seldom have one, nor has one that JNI is still attaching. */
  public static String nameOf(Thread thread) {
    String name = thread.getName();
    return name == null || name.isEmpty() ? "(unnamed)" : name;
  }

  /** Whether a thread is one of the agent's. */
  public static boolean isOwnThread(Thread thread) {
    return Bore.isOwnThread(nameOf(thread));
  }

  /** Takes a name with slashes or dots. */
  public static boolean isOwnClass(String name) {
    return name.startsWith("dev/borescope/internal/") || name.startsWith("dev.borescope.internal.");
  }

  static boolean isProbeClass(String name) {
    return name.startsWith("dev/borescope/internal/boot/")
        || name.startsWith("dev.borescope.internal.boot.");
  }

  private static boolean isInProbe(List<Location> trace) {
    for (Location location : trace) {
      if (isProbeClass(location.method().declaringClass().getName())) {
        return true;
      }
    }
    return false;
  }

  void write(Measurement it, int stack) {
    measure(it.kind, it.nanoTime, it.thread, stack, it.label, it.count, it.value);
    it.written(stack);
  }

  private int tracedStack(Measurement measurement) {
    try {
      return jvmtiFrames().stackOf(measurement.trace, true);
    } catch (JvmtiException unloaded) {
      return stacks.missed();
    } finally {
      measurement.trace = List.of();
    }
  }

  private JvmtiFrames jvmtiFrames() {
    if (jvmtiFrames == null) {
      jvmtiFrames = new JvmtiFrames(stacks);
    }
    return jvmtiFrames;
  }

  private static int makeRoom(Map<String, Integer> ids) {
    if (ids.size() >= MAX_TEXTS) {
      ids.clear();
    }
    return ids.size();
  }
}
