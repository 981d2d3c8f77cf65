package dev.borescope.internal.options.trace;

import static dev.borescope.internal.options.trace.Declaration.ENTRY;
import static dev.borescope.internal.options.trace.Declaration.EVENT;
import static dev.borescope.internal.options.trace.Declaration.EXCEPTION;
import static dev.borescope.internal.options.trace.Declaration.EXCEPTION_EXIT;
import static dev.borescope.internal.options.trace.Declaration.EXIT;
import static dev.borescope.internal.options.trace.Declaration.MEMORY;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Declares the built-in tracepoints, for the options, the engine and the catalogue alike. Each
 * constant is an index into {@link #all}. Numbers are positions in a component, so a new tracepoint
 * goes at the end of its own. Levels up to 2 are on by default, and must be nearly free.
 */
public final class Tracepoints {
  // For mt, which comes first, the index is also J9's number.
  public static final int METHOD_ENTRY = 0;
  public static final int STATIC_ENTRY = 3;
  public static final int METHOD_EXIT = 6;
  public static final int METHOD_ARGUMENTS = 18;
  public static final int STATIC_ARGUMENTS = 19;
  public static final int METHOD_THROWN = 22;
  public static final int RETURN_VALUE = 28;
  public static final int THROWN_VALUE = 29;
  public static final int STRING_ARGUMENTS = 30;
  public static final int METHOD_POINTS = 31;

  /** What a native method adds to the number of an entry or an exit. */
  public static final int OF_NATIVE = 2;

  private static final List<Declaration> ALL = methodTrace();

  public static final int STACK_START = add("j9trc_aux", EVENT, 5, "", "jstacktrace:");
  public static final int STACK_FRAME = add("j9trc_aux", EVENT, 5, "", "[%u] %s");
  public static final int NO_STACK = add("j9trc_aux", EVENT, 5, "", "No java stack on this thread");

  public static final int TRIGGER = add("trace", EVENT, 1, "", "trigger %s fired: %s");
  public static final int OPTIONS = add("trace", EVENT, 1, "", "options changed: %s");
  public static final int BUDGET = add("trace", EVENT, 1, "", "the budget switched off %s");

  public static final int CLASS_LOAD = add("class", EVENT, 3, "load", "loaded %s with loader %s");
  public static final int CLASS_PREPARE =
      add("class", EVENT, 4, "prepare", "verified and prepared %s");
  public static final int CLASS_UNLOAD = add("class", EVENT, 3, "unload", "unloaded %s");

  public static final int GC_START = add("gc", EVENT, 1, "gclogger", "collection pause began");
  public static final int GC_END =
      add("gc", EVENT, 1, "gclogger", "collection pause ended after %lld us");
  public static final int HEAP_SIZE =
      add(
          "gc",
          MEMORY,
          1,
          "gclogger",
          "heap soon after: %lld bytes used, %lld committed, %lld at most");

  /** Not on by default, since HotSpot prints a line on standard output as it reports this. */
  public static final int EXHAUSTED = add("gc", EXCEPTION, 3, "", "exhausted: %s");

  public static final int COLLECT = add("gc", ENTRY, 3, "explicit", "System.gc");
  public static final int COLLECTED = add("gc", EXIT, 3, "explicit", "System.gc");
  public static final int OBJECT_SAMPLE =
      add("gc", EVENT, 6, "allocate", "allocated %s, %lld bytes (a sample)");
  public static final int ARRAY_SAMPLE =
      add("gc", EVENT, 6, "allocate", "allocated array %s, %lld bytes (a sample)");

  public static final int CODE_LOAD =
      add("jit", EVENT, 3, "compile", "compiled %s into %d bytes at %p");
  public static final int CODE_UNLOAD = add("jit", EVENT, 3, "discard", "discarded the code at %p");
  public static final int STUB = add("jit", EVENT, 5, "stub", "generated %s, %d bytes");
  public static final int DEOPTIMISED = add("jit", EVENT, 3, "deoptimise", "the code of %s was %s");

  public static final int THREAD_START = add("thread", EVENT, 2, "life", "thread %s started");

  /**
   * Not on by default, since listening for it makes each virtual thread of JDK 21 slow to start.
   */
  public static final int THREAD_END = add("thread", EVENT, 3, "life", "thread %s ended");

  public static final int VIRTUAL_START =
      add("thread", EVENT, 6, "virtual", "virtual thread %lld started");
  public static final int VIRTUAL_END =
      add("thread", EVENT, 6, "virtual", "virtual thread %lld ended");
  public static final int SLEEP = add("thread", ENTRY, 4, "sleep", "sleep for %lld ms");
  public static final int SLEEP_DURATION = add("thread", ENTRY, 4, "sleep", "sleep for %s");
  public static final int SLEPT = add("thread", EXIT, 4, "sleep", "sleep");
  public static final int SLEEP_FAILED =
      add("thread", EXCEPTION_EXIT, 4, "sleep", "sleep threw %s");
  public static final int PARK = add("thread", ENTRY, 5, "park", "park on %s");
  public static final int PARK_NANOS = add("thread", ENTRY, 5, "park", "park on %s for %lld ns");
  public static final int PARK_UNTIL = add("thread", ENTRY, 5, "park", "park on %s until %lld");
  public static final int PARKED = add("thread", EXIT, 5, "park", "park");
  public static final int WAIT = add("thread", ENTRY, 4, "wait", "wait on %s, timeout %lld ms");
  public static final int WAITED = add("thread", EXIT, 4, "wait", "wait on %s, timed out: %d");
  public static final int BLOCK = add("thread", ENTRY, 3, "monitor", "blocked on monitor %s");
  public static final int UNBLOCK = add("thread", EXIT, 3, "monitor", "entered monitor %s");
  public static final int UNPARK = add("thread", EVENT, 6, "unpark", "unpark %s");
  public static final int SAFEPOINT =
      add(
          "thread",
          EVENT,
          4,
          "safepoint",
          "safepoint %s ended after %lld us, of which %lld to stop the threads");

  public static final int THROWABLE = add("throwable", EXCEPTION, 3, "", "created %s");
  public static final int UNCAUGHT = add("throwable", EXCEPTION, 3, "uncaught", "uncaught %s");

  public static final int FILE_OPEN = add("io", ENTRY, 3, "file open", "open %s");
  public static final int FILE_OPENED = add("io", EXIT, 3, "file open", "open");
  public static final int OPEN_FAILED = add("io", EXCEPTION_EXIT, 3, "file open", "open threw %s");
  public static final int FILE_CLOSE = add("io", EVENT, 4, "file close", "close %s");
  public static final int FILE_READ = add("io", ENTRY, 5, "file read", "read %s");
  public static final int FILE_WAS_READ = add("io", EXIT, 5, "file read", "read %lld bytes");
  public static final int FILE_WRITE = add("io", ENTRY, 5, "file write", "write %s, %d bytes");
  public static final int FILE_WRITTEN = add("io", EXIT, 5, "file write", "write");
  public static final int FILE_FORCE = add("io", ENTRY, 4, "file force", "force %s");
  public static final int FILE_FORCED = add("io", EXIT, 4, "file force", "force");
  public static final int FILE_FAILED =
      add("io", EXCEPTION_EXIT, 4, "file read write force", "file operation threw %s");
  public static final int CONNECT = add("io", ENTRY, 3, "socket connect", "connect to %s");
  public static final int CONNECTED = add("io", EXIT, 3, "socket connect", "connect");
  public static final int ACCEPT = add("io", ENTRY, 3, "socket accept", "accept on socket %s");
  public static final int ACCEPTED = add("io", EXIT, 3, "socket accept", "accept");
  public static final int RECEIVE = add("io", ENTRY, 5, "socket read", "read socket %s");
  public static final int RECEIVED = add("io", EXIT, 5, "socket read", "read %lld bytes");
  public static final int SEND = add("io", ENTRY, 5, "socket write", "write socket %s, %d bytes");
  public static final int SENT = add("io", EXIT, 5, "socket write", "write socket");
  public static final int SOCKET_CLOSE = add("io", EVENT, 4, "socket close", "close socket %s");
  public static final int SOCKET_FAILED =
      add("io", EXCEPTION_EXIT, 3, "socket connect accept read write", "socket operation threw %s");

  public static final int LIBRARY = add("native", ENTRY, 3, "library", "load library %s");
  public static final int LIBRARY_LOADED = add("native", EXIT, 3, "library", "load library: %s");
  public static final int LIBRARY_FAILED =
      add("native", EXCEPTION_EXIT, 3, "library", "load library threw %s");
  public static final int RESERVE =
      add("native", ENTRY, 4, "memory mem", "reserve %lld bytes for a direct buffer");
  public static final int RELEASE =
      add("native", MEMORY, 4, "memory", "release %lld bytes of a direct buffer");
  public static final int ALLOCATE =
      add("native", MEMORY, 5, "memory", "Unsafe allocates %lld bytes");
  public static final int FREE = add("native", MEMORY, 5, "memory", "Unsafe frees %p");
  public static final int RESERVED = add("native", EXIT, 4, "memory", "reserve");
  public static final int RESERVE_FAILED =
      add("native", EXCEPTION_EXIT, 4, "memory", "reserve threw %s");
  public static final int JNI_LOOKUP = add("native", EVENT, 6, "jni", "JNI %s of %s.%s %s");

  public static final int JVMTI_CALL = add("jvmti", EVENT, 5, "call", "%s called %s: error %d");
  public static final int JVMTI_EVENT = add("jvmti", EVENT, 5, "callback", "%s hears %s");

  /** The index of the first application tracepoint. */
  public static final int COUNT = ALL.size();

  private Tracepoints() {}

  /** By index. */
  public static List<Declaration> all() {
    return List.copyOf(ALL);
  }

  /** Whether it names a component that only {@link J9Catalogue} can know. */
  static boolean isOfJ9(String lowerCaseName) {
    return (lowerCaseName.startsWith("j9") && !lowerCaseName.equals("j9trc_aux"))
        || lowerCaseName.startsWith("omr")
        || lowerCaseName.equals("dg");
  }

  /** Whether an application may not give this name to a component of its own. */
  public static boolean isReserved(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    for (Declaration point : ALL) {
      if (point.component().equals(lowerCase)) {
        return true;
      }
    }
    return isOfJ9(lowerCase) || lowerCase.equals("all");
  }

  private static int add(String component, int type, int level, String groups, String text) {
    Declaration last = ALL.get(ALL.size() - 1);
    int number = last.component().equals(component) ? last.number() + 1 : 0;
    ALL.add(new Declaration(component, number, type, level, ' ' + groups + ' ', text));
    return ALL.size() - 1;
  }

  /** Those of compiled methods never fire here. They keep the numbers in step. */
  private static List<Declaration> methodTrace() {
    List<Declaration> points = new ArrayList<>();
    addKindsOfMethod(points, ENTRY, "");
    addKindsOfMethod(points, EXIT, "");
    addUnused(points, METHOD_ARGUMENTS);
    addValues(points, "this: %.*s@%p method arguments: (%s)");
    addValues(points, "method arguments: (%s)");
    addUnused(points, METHOD_THROWN);
    addKindsOfMethod(points, EXCEPTION_EXIT, "throw ");
    addValues(points, "return value: %s");
    addValues(points, "exception: %s");
    addValues(points, "this: (String)@%p - %s method arguments: (%s)");
    return points;
  }

  private static void addKindsOfMethod(List<Declaration> points, int type, String group) {
    for (String scope : new String[] {"", "static "}) {
      for (String code : new String[] {"bytecode", "compiled", "native"}) {
        String groups = ' ' + code + "Methods " + (scope.isEmpty() ? "" : "staticMethods ") + group;
        String ending =
            type == EXCEPTION_EXIT
                ? ", exception thrown"
                : type == ENTRY && scope.isEmpty() ? ", this = 0x%zx" : "";
        String text = "%.*s.%.*s%.*s " + code + ' ' + scope + "method" + ending;
        points.add(new Declaration("mt", points.size(), type, 5, groups, text));
      }
    }
  }

  private static void addValues(List<Declaration> points, String text) {
    points.add(new Declaration("mt", points.size(), EVENT, 5, " methodArguments ", text));
  }

  private static void addUnused(List<Declaration> points, int limit) {
    while (points.size() < limit) {
      points.add(new Declaration("mt", points.size(), EVENT, 5, "", "unused"));
    }
  }
}
