package dev.borescope.internal.recording;

import java.time.Instant;
import java.util.List;

/**
 * What one recording says about itself and its JVM. Times are nanoseconds.
 *
 * @param name the file's name as the user gave it
 * @param program the main class or jar, without its arguments; empty if unknown
 * @param jvm the JVM's name and version
 * @param intervalNanos the CPU time that one sample stands for
 * @param safepointBiased whether stacks came from JVMTI, which sees threads only at safepoints
 * @param samples the CPU time recorded, in intervals, missed and broken samples included
 * @param walks how many times a stack was taken; fewer than the samples where timers overran
 * @param processCpuNanos the CPU time that the kernel charged to the process while recording
 * @param ownCpuNanos the part of that spent in Borescope's signal handler and thread
 * @param complete whether the JVM closed the recording; if not, a warning says so
 * @param warnings whole sentences about anything that makes the profile less than it seems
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
    boolean complete,
    List<String> warnings) {}
