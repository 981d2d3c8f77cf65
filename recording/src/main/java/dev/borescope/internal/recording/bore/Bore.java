package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.Kind;

/**
 * The constants of the {@code .bore} format, which {@code docs/reference/bore.md} describes.
 *
 * <pre>
 * file    header box? chunk...
 * chunk   length(4) crc32 of payload(4) crc32 of those eight bytes(4) payload(length)
 * payload record...
 * record  tag(varint) length(varint) fields(length)
 * </pre>
 */
public final class Bore {
  // The keys of properties.
  public static final String PID = "pid";
  public static final String PROGRAM = "program";
  public static final String MAIN_CLASS = "main";
  public static final String APP = "app";
  public static final String ROLE = "role";
  public static final String ITERATION = "iteration";
  public static final String JVM = "jvm";
  public static final String START = "start";
  public static final String RUN = "run";
  public static final String SERIES = "series";
  public static final String MAX_SIZE = "maxsize";

  /** Under rotation: {@link #BOX_ALONE} in a black box's file, {@link #BOX_APART} in the others. */
  public static final String BOX = "box";

  public static final String BOX_ALONE = "alone";
  public static final String BOX_APART = "apart";
  public static final String KINDS = "kinds";
  public static final String TIME_MATCHED = "time.matched";
  public static final String TIME_UNMATCHED = "time.unmatched";
  public static final String TIME_PROBE = "time.probe";

  // Values of ROLE.
  public static final String GRADLE_WORKER = "gradle-worker";
  public static final String VERSION_CHECK = "version-check";

  // Main classes that the agent and the reader must both know.
  public static final String JMH_HOST = "org.openjdk.jmh.Main";
  public static final String JMH_FORK = "org.openjdk.jmh.runner.ForkedMain";

  /** If its value is {@link #CPU_SAMPLES}, calls were only counted, and samples give the times. */
  public static final String TIME_SOURCE = "time.source";

  public static final String CPU_SAMPLES = "cpu";

  /** Present if the collector's pauses are recorded. */
  public static final String PAUSES = "pauses";

  /** Present if deadlocks and backlogs are looked for. */
  public static final String BLOCKERS = "blockers";

  /** After a kind's id, the key of the property that has the nanoseconds of one sample. */
  public static final String INTERVAL_SUFFIX = ".interval";

  /** The timers' interval, for rescued CPU samples, if it has ever differed from the file's. */
  public static final String RESCUED_INTERVAL = "rescued.cpu";

  /** After a kind's id, the key of the property that says how its stacks were taken. */
  public static final String SAMPLER_SUFFIX = ".sampler";

  // The values of such a property.
  public static final String TIMER_SAMPLER = "timer";
  public static final String JVMTI_SAMPLER = "jvmti";

  static final int PAYLOAD_CRC_OFFSET = Integer.BYTES;
  static final int HEADER_CRC_OFFSET = PAYLOAD_CRC_OFFSET + Integer.BYTES;
  static final int CHUNK_HEADER_LENGTH = HEADER_CRC_OFFSET + Integer.BYTES;

  static final int MAX_PAYLOAD_LENGTH = 16 << 20;
  static final int MAX_TEXT_CHARS = 65_535;
  static final int MAX_STACK_DEPTH = 65_536;

  static final int MAX_KINDS = 256;

  /** A kind's flags. */
  static final int HAS_INTERVAL = 1;

  static final int HAS_STACKS = 2;

  // The tags of records. Those between belong to EarlySamples.
  static final int PROPERTY = 1;
  static final int THREAD = 2;
  static final int METHOD = 3;
  static final int FRAME = 4;
  static final int STACK = 5;
  static final int PROGRESS = 7;
  static final int NOTE = 8;
  static final int END = 9;
  static final int RESCUED = 10;
  static final int CALL_TIMES = 14;
  static final int SKIPPED = 15;
  static final int PAUSE = 16;
  static final int KIND = 17;
  static final int LABELS = 18;
  static final int SAMPLE = 19;
  static final int TRACE_NAME = 32;

  private Bore() {}

  public static String intervalKey(Kind kind) {
    return kind.id() + INTERVAL_SUFFIX;
  }

  /** Takes a name with slashes or dots. */
  public static boolean isOwnClass(String name) {
    return name.startsWith("dev/borescope/internal/") || name.startsWith("dev.borescope.internal.");
  }

  /** Whether a thread's name is that of one of the agent's. */
  public static boolean isOwnThread(String name) {
    return name.equals("borescope") || name.startsWith("borescope ");
  }
}
