package dev.borescope.internal.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What one recording says about itself, its JVM and its profile of one kind. Times are nanoseconds.
 *
 * @param name the file's name as the user gave it
 * @param program the main class or jar, without its arguments; empty if unknown
 * @param jvm the JVM's name and version
 * @param intervalNanos the time that one sample stands for; zero if the kind has no interval
 * @param safepointBiased whether stacks came from JVMTI, which sees threads only at safepoints
 * @param samples the sum of the rows' counts, missed and broken ones included
 * @param walks how many times a stack was taken; one may count for many samples. Zero where another
 *     tool counted everything
 * @param processCpuNanos the CPU time that the kernel charged to the process while recording
 * @param ownCpuNanos the part of that spent in Borescope's signal handler and thread
 * @param estimatedNanos the time that an estimate moved from one inlined method to another
 * @param complete whether the JVM closed the recording; if not, a warning says so
 * @param warnings whole sentences about anything that makes the profile less than it seems
 * @param labels what the user marked the recording with
 */
public record Source(
    String name,
    long pid,
    String program,
    String jvm,
    Instant start,
    long durationNanos,
    long intervalNanos,
    boolean safepointBiased,
    long samples,
    long walks,
    long processCpuNanos,
    long ownCpuNanos,
    long estimatedNanos,
    boolean complete,
    List<String> warnings,
    Map<String, String> labels) {
  /** Other tools' files do not name their process. */
  public static final long NO_PID = -1;

  /** The interval to take for samples whose file does not state one. */
  public static final long ASSUMED_INTERVAL_NANOS = 10_000_000;

  /** Says that {@link #walks} is only a lower bound. As a warning, it survives a conversion too. */
  public static final String UNKNOWN_WALKS =
      "The file does not say how many samples it has. The sampling error assumes one for each row,"
          + " and may be far smaller.";

  /** Starts the warning that a recording's live memory lacks its large arrays. */
  public static final String UNFOLLOWED_ARRAYS =
      "Live memory leaves out arrays of primitives over ";

  /** Starts the warning that a recording did not measure live memory at all. */
  public static final String UNFOLLOWED_OBJECTS = "No object is shown as live, since ";

  /** One without labels or estimates. */
  public Source(
      String name,
      long pid,
      String program,
      String jvm,
      Instant start,
      long durationNanos,
      long intervalNanos,
      boolean safepointBiased,
      long samples,
      long walks,
      long processCpuNanos,
      long ownCpuNanos,
      boolean complete,
      List<String> warnings) {
    this(
        name,
        pid,
        program,
        jvm,
        start,
        durationNanos,
        intervalNanos,
        safepointBiased,
        samples,
        walks,
        processCpuNanos,
        ownCpuNanos,
        0,
        complete,
        warnings,
        Map.of());
  }

  /**
   * What a filter or a trace has of it. The process's CPU time cannot be split, and is left out.
   */
  public Source part(
      Instant from, long nanos, long keptSamples, long keptWalks, List<String> said) {
    return new Source(
        name,
        pid,
        program,
        jvm,
        from,
        nanos,
        intervalNanos,
        safepointBiased,
        keptSamples,
        keptWalks,
        0,
        0,
        0,
        complete,
        said,
        labels);
  }

  /** All of it, with other warnings. */
  public Source saying(List<String> said) {
    return with(start, said, labels);
  }

  /** All of it, with another start and other labels. */
  public Source restated(Instant otherStart, Map<String, String> otherLabels) {
    return with(otherStart, warnings, otherLabels);
  }

  private Source with(Instant otherStart, List<String> said, Map<String, String> otherLabels) {
    return new Source(
        name,
        pid,
        program,
        jvm,
        otherStart,
        durationNanos,
        intervalNanos,
        safepointBiased,
        samples,
        walks,
        processCpuNanos,
        ownCpuNanos,
        estimatedNanos,
        complete,
        said,
        otherLabels);
  }

  /** Its start in nanoseconds since 1970, or the nearest that fits. */
  public long startNanos() {
    long seconds = Math.max(0, Math.min(Long.MAX_VALUE / 2_000_000_000L, start.getEpochSecond()));
    return seconds * 1_000_000_000 + start.getNano();
  }

  /** False if more stacks than {@link #walks} may have been taken. */
  public boolean knowsWalks() {
    return !warnings.contains(UNKNOWN_WALKS);
  }

  /** Whether the file is in another tool's format, which says less than a recording does. */
  public boolean isForeign() {
    return pid == NO_PID;
  }
}
