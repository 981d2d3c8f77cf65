package dev.borescope.internal.formats.jfr;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.TypeNames;
import java.util.Map;
import java.util.regex.Pattern;

/** What reading and writing Flight Recorder's files have in common. A file is a run of chunks. */
public final class Jfr {
  /** The bytes FLR and a zero. The header is big-endian. */
  public static final int MAGIC = 0x464C5200;

  public static final short MAJOR_VERSION = 2;
  public static final int HEADER_LENGTH = 68;

  /** async-profiler's mark of a sample of CPU time, as against one of elapsed time. */
  public static final String CPU_STATE = "STATE_DEFAULT";

  /** What async-profiler gives native code. JMC cannot take an empty descriptor. */
  public static final String NO_DESCRIPTOR = "()L;";

  // The keys of borescope.Property, which says what a Source does. Each ends in a kind's id.
  public static final String WALKS = "stacks.";
  public static final String WARNING = "warning.";
  public static final String BIASED = "safepointBiased.";

  /** The key of a property that describes a kind. It comes before that kind's events in a chunk. */
  public static final String KIND = "kind";

  /** Starts the name of a field that holds a sample's label. The field's own label is the key. */
  public static final String LABEL_FIELD = "label_";

  /** A wall profile's labels, by the names of thread states. Any other label is its own name. */
  private static final Map<String, String> STATES =
      Map.of(
          "STATE_RUNNABLE", ThreadStates.RUNNING,
          "STATE_BLOCKED_ON_MONITOR_ENTER", ThreadStates.BLOCKED,
          "STATE_SLEEPING", ThreadStates.SLEEPING,
          "STATE_IN_OBJECT_WAIT", ThreadStates.IN_WAIT,
          "STATE_PARKED", ThreadStates.PARKED,
          "STATE_IN_NATIVE", ThreadStates.IN_NATIVE,
          "STATE_IN_VM", ThreadStates.IN_JVM,
          "STATE_UNKNOWN", "");

  /** The JDK puts a hash after the address in a hidden class's name. */
  private static final Pattern HASH = Pattern.compile("(0x\\p{XDigit}{8,16})[./]\\d+$");

  private Jfr() {}

  /** The name of a kind's own event type. Readers want a name that Java would take. */
  public static String eventName(Kind kind) {
    String id = kind.id().replace('-', '$');
    return "borescope.kind." + Character.toUpperCase(id.charAt(0)) + id.substring(1);
  }

  public static String labelOf(String state) {
    return STATES.getOrDefault(state, state);
  }

  public static String stateOf(String label) {
    return STATES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(label))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(label);
  }

  /** Turns {@code [La.B;} into {@code a.B[]}. */
  public static String typeName(String className) {
    String name = TypeNames.sourceName(className);
    int end = endOfElement(name);
    return DisplayNames.ofClass(HASH.matcher(name.substring(0, end)).replaceFirst("$1"))
        + name.substring(end);
  }

  /** Turns {@code a.B[]} into {@code [La/B;}. */
  public static String internalName(String typeName) {
    int end = endOfElement(typeName);
    String element = typeName.substring(0, end).replace('.', '/');
    int dimensions = (typeName.length() - end) / 2;
    return dimensions == 0 ? element : "[".repeat(dimensions) + TypeNames.descriptorOf(element);
  }

  /** Whether a thread that parks on this class waits for a lock, and not for work. */
  public static boolean isLock(String className) {
    return className.startsWith("java.util.concurrent.locks.Reentrant")
        || className.startsWith("java.util.concurrent.locks.StampedLock")
        || className.startsWith("java.util.concurrent.Semaphore");
  }

  private static int endOfElement(String typeName) {
    int end = typeName.length();
    while (typeName.startsWith("[]", end - 2)) {
      end -= 2;
    }
    return end;
  }
}
