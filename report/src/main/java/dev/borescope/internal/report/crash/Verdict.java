package dev.borescope.internal.report.crash;

import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Crash.Code;
import dev.borescope.internal.model.Crash.Place;
import dev.borescope.internal.model.code.Ownership;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a crash's log points to, in plain words.
 *
 * @param type names the rule, for scripts
 */
record Verdict(String type, String text, String remedy) {
  /** With less than this, the next frame is in the stack's guard pages. */
  private static final long EXHAUSTED_STACK_BYTES = 24 << 10;

  /** These crash on behalf of whoever called them. */
  private static final Pattern SYSTEM_LIBRARY =
      Pattern.compile(
          "(?i)(lib(c|m|jli|pthread|stdc\\+\\+|system_\\w+)|ld-[\\w-]+|ntdll|kernel(32|base)|ucrtbase|msvcr\\w+)[.-].*|");

  private static final Pattern RAW_MEMORY =
      Pattern.compile("Unsafe_.*|.*\\.misc\\.(Unsafe|ScopedMemoryAccess)\\..*|.*unsafe_.*");

  private static final String UPDATE = "update the JDK, and if it recurs report it with this log.";

  static Verdict of(Crash crash) {
    String cause = crash.cause();
    if (cause.startsWith("Out of Memory Error") || cause.contains("Native memory allocation")) {
      return new Verdict(
          "native-memory",
          "The operating system refused the JVM memory. This is not a full Java heap.",
          "Lower -Xmx or the number of threads, or raise the machine's memory, ulimit -v or"
              + " vm.max_map_count; --native finds a leak outside the heap.");
    }
    if (cause.contains("OutOfMemory encountered")) {
      return new Verdict(
          "out-of-memory",
          "The JVM threw OutOfMemoryError, and -XX:+CrashOnOutOfMemoryError made that a crash.",
          "Add -XX:+HeapDumpOnOutOfMemoryError, and give the dump to 'heap leaks'.");
    }
    if (crash.signal().startsWith("SI_USER") || cause.contains("(sent by kill)")) {
      return new Verdict(
          "killed",
          "The signal was sent with kill, so the frames show only where the thread happened to be.",
          "Find the sender, such as a watchdog or a script.");
    }
    if (crash.stackLeft() >= 0 && crash.stackLeft() < EXHAUSTED_STACK_BYTES) {
      return new Verdict(
          "stack-overflow",
          "The thread ran out of stack outside Java code.",
          "Look for endless recursion among the frames, or raise -Xss.");
    }
    if (cause.startsWith("SIGBUS")) {
      return new Verdict(
          "mapped-file",
          "Memory that is mapped from a file was gone: usually the file was cut or replaced, or"
              + " its disk is full.",
          "Replace jars, libraries and mapped files by renaming, and check the free space in /tmp"
              + " and /dev/shm.");
    }
    if (!crash.compiling().isEmpty()) {
      return new Verdict(
          "compiler",
          "The JIT compiler failed as it compiled " + crash.compiling() + ".",
          "Run with -XX:CompileCommand=exclude,"
              + crash.compiling().replaceFirst("\\.([^.]*)$", "::$1")
              + ", and "
              + UPDATE);
    }
    return ofFrames(crash);
  }

  private static Verdict ofFrames(Crash crash) {
    List<Place> inner = crash.frames().stream().takeWhile(it -> !it.code().isJava()).toList();
    String caller = callerIn(crash).map(", called from "::concat).orElse("");
    // A library that misuses JNI crashes in the JVM's own code.
    Optional<Place> library =
        inner.stream()
            .filter(
                it -> it.code() == Code.NATIVE && !SYSTEM_LIBRARY.matcher(it.library()).matches())
            .findFirst();
    if (crash.frames().stream()
        .limit(inner.size() + 1L)
        .anyMatch(it -> RAW_MEMORY.matcher(it.name()).matches())) {
      return new Verdict(
          "unsafe",
          "Unsafe was given a bad address" + caller + ".",
          "Look there for memory that is used after it was freed or unmapped, or out of bounds.");
    }
    if (library.isPresent()) {
      return new Verdict(
          "native-library",
          "The native library "
              + library.get().library()
              + " failed, in "
              + library.get().name()
              + caller
              + ".",
          "Check what it is given and that nothing has been freed, as with -Xcheck:jni, or update it.");
    }
    if (crash.frames().isEmpty()) {
      return new Verdict("unknown", "The log has no frame that would tell why.", "");
    }
    Place top = crash.frames().get(0);
    if (top.code().isJava()) {
      return new Verdict(
          "java-code",
          "Java code failed, in "
              + top.name()
              + (callerIn(crash).equals(Optional.of(top.name())) ? "" : caller)
              + ". That takes Unsafe, which the JIT inlines, memory"
              + " that something else has damaged, or a fault of the JVM.",
          "Look there for Unsafe, or a buffer that was freed or unmapped; otherwise " + UPDATE);
    }
    if (top.code() == Code.NATIVE) {
      return new Verdict(
          "native-library",
          "Native code failed, in "
              + top.name()
              + caller
              + ". The fault is likely that of its caller,"
              + " or of whatever damaged its memory.",
          "Check the application's native libraries, as with -Xcheck:jni.");
    }
    return new Verdict(
        "jvm",
        "The JVM failed in its own code, in "
            + top.name()
            + caller
            + ". That is a fault of the JVM,"
            + " or memory that native code or Unsafe had damaged.",
        "Rule out native libraries and agents, as with -Xcheck:jni; otherwise " + UPDATE);
  }

  /** The innermost Java method that is not the JDK's, or else the innermost. */
  private static Optional<String> callerIn(Crash crash) {
    List<String> methods =
        crash.frames().stream().filter(it -> it.code().isJava()).map(Place::name).toList();
    return methods.stream()
        .filter(it -> !Ownership.isJdk(it))
        .findFirst()
        .or(() -> methods.stream().findFirst());
  }
}
