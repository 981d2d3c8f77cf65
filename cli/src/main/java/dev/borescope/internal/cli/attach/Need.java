package dev.borescope.internal.cli.attach;

import dev.borescope.internal.model.timing.Match;
import dev.borescope.internal.options.AgentArguments;
import java.util.List;

/**
 * What a request takes from a JVM, in bytes. Each figure is about twice the most that was measured
 * on JDK 17 to 25, with none of the agent's classes loaded.
 *
 * @param metaspace with class data sharing on; it includes the class space
 */
record Need(long heap, long metaspace, long classSpace) {
  private static final long KB = 1 << 10;
  private static final long MB = 1 << 20;

  static final Need SAMPLERS = new Need(MB, 2 * MB, MB / 2);
  static final Need PROBES = new Need(MB, 4 * MB, MB / 2);
  static final Need TRACE = new Need(2 * MB, 5 * MB, MB / 2);

  static final Need WATCH = new Need(4 * MB, 5 * MB, MB / 2);
  private static final Need NOTHING = new Need(0, 0, 0);

  /** With two new versions of each of some hundred classes. */
  private static final Need REQUESTS = new Need(4 * MB, 12 * MB, MB);

  /** Of a request to a trace that is running, and so has its classes. */
  static final Need TRACE_CHANGE = new Need(MB / 2, MB, MB / 4);

  /** The JDK's classes that the agent uses are then loaded too. */
  static final Need WITHOUT_SHARING = new Need(0, 3 * MB, MB / 2);

  /** Of a recording or a dry run, before any class that a pattern matches. */
  static Need of(String options, int threads) {
    List<String> names =
        AgentArguments.split(options).stream().map(option -> option.split("=", 2)[0]).toList();
    if (names.contains("dryrun")) {
      return PROBES;
    }
    if (names.contains("requests")) {
      return REQUESTS.plusHeap(8 * KB * threads).plus(names.contains("trace") ? TRACE : NOTHING);
    }
    if (names.contains("trace")) {
      return TRACE.plusHeap(8 * KB * threads);
    }
    if (names.contains("time") || names.contains("agent")) {
      return PROBES.plusHeap(MB + 4 * KB * threads);
    }
    return names.contains("locks") || names.contains("exceptions") || names.contains("blockers")
        ? PROBES.plusHeap(4 * KB * threads)
        : SAMPLERS.plusHeap(threads * KB);
  }

  /** The stacks of all platform threads are in the heap at once. */
  static Need ofThreadDump(int threads, long frames) {
    return SAMPLERS.plusHeap(2 * KB * threads + frames * 150);
  }

  /** The JVM keeps a new version of a class for its probes, and another when it is restored. */
  static Need ofProbes(List<Match> methods) {
    long classes = methods.stream().map(match -> match.method().className()).distinct().count();
    return new Need(methods.size() * KB, classes * 16 * KB + methods.size() * KB, classes * 3 * KB);
  }

  /**
   * More than probes in every loaded class would take, with the shared ones, which are not in it.
   */
  static Need ofProbesEverywhere(long metaspaceUsed) {
    long bytes = 3 * metaspaceUsed + 48 * MB;
    return new Need(bytes, bytes, bytes / 8);
  }

  Need plus(Need other) {
    return new Need(heap + other.heap, metaspace + other.metaspace, classSpace + other.classSpace);
  }

  private Need plusHeap(long bytes) {
    return plus(new Need(bytes, 0, 0));
  }
}
