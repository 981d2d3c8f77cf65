package dev.borescope.internal.model;

import java.util.List;

/**
 * What a JVM said of its own crash. A text that the log lacks is empty.
 *
 * @param log the file that it wrote
 * @param cause a signal or an internal error, in the JVM's words
 * @param thread the name of the thread that failed
 * @param threadType the JVM's word for it, such as {@code JavaThread} or {@code VMThread}
 * @param signal what the kernel said of the signal, such as {@code SEGV_MAPERR at 0x10}
 * @param compiling the method that the thread was compiling
 * @param frames innermost first, native and Java
 * @param stackLeft the bytes that were free in the thread's stack, or -1
 * @param time as the log has it, in the JVM's zone
 * @param uptimeNanos zero if unknown
 * @param complete whether the log goes on to its end
 */
public record Crash(
    String log,
    long pid,
    String program,
    String jvm,
    String time,
    long uptimeNanos,
    String cause,
    String signal,
    String thread,
    String threadType,
    String compiling,
    long stackLeft,
    List<Place> frames,
    boolean complete) {

  /** Whose code a frame is. */
  public enum Code {
    NATIVE,
    JVM,
    /** Code that the JVM has generated for itself. */
    STUB,
    INTERPRETED,
    COMPILED;

    public boolean isJava() {
      return this == INTERPRETED || this == COMPILED;
    }
  }

  /**
   * One frame.
   *
   * @param name a method as {@code pkg.Class.method}, a function, or failing those an address
   * @param library that of native code or of the JVM
   */
  public record Place(Code code, String name, String library) {}
}
