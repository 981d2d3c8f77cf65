package dev.borescope.internal.formats.jfr;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.model.stacks.DisplayNames;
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

  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Z", "boolean", "B", "byte", "C", "char", "S", "short", "I", "int", "J", "long", "F",
          "float", "D", "double");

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
    return keyOf(STATES, label, label);
  }

  /** Turns {@code [La.B;} into {@code a.B[]}. */
  public static String typeName(String className) {
    int dimensions = 0;
    while (className.startsWith("[", dimensions)) {
      dimensions++;
    }
    String element = className.substring(dimensions);
    if (dimensions > 0) {
      boolean named = element.startsWith("L") && element.endsWith(";");
      element =
          named
              ? element.substring(1, element.length() - 1)
              : PRIMITIVES.getOrDefault(element, element);
    }
    return DisplayNames.ofClass(HASH.matcher(element).replaceFirst("$1")) + "[]".repeat(dimensions);
  }

  /** Turns {@code a.B[]} into {@code [La/B;}. */
  public static String internalName(String typeName) {
    int end = typeName.length();
    while (typeName.startsWith("[]", end - 2)) {
      end -= 2;
    }
    String element = typeName.substring(0, end).replace('.', '/');
    int dimensions = (typeName.length() - end) / 2;
    return dimensions == 0
        ? element
        : "[".repeat(dimensions) + keyOf(PRIMITIVES, element, "L" + element + ";");
  }

  /** Whether a thread that parks on this class waits for a lock, and not for work. */
  public static boolean isLock(String className) {
    return className.startsWith("java.util.concurrent.locks.Reentrant")
        || className.startsWith("java.util.concurrent.locks.StampedLock")
        || className.startsWith("java.util.concurrent.Semaphore");
  }

  private static String keyOf(Map<String, String> table, String value, String otherwise) {
    return table.entrySet().stream()
        .filter(entry -> entry.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(otherwise);
  }
}
