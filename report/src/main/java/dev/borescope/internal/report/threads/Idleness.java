package dev.borescope.internal.report.threads;

import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.report.causes.Doing;
import dev.borescope.internal.report.threads.ThreadAnalysis.Activity;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a thread that waits for work from one whose work waits. */
final class Idleness {
  private static final Pattern MEETING =
      Pattern.compile("java\\.util\\.concurrent\\.(CountDownLatch|CyclicBarrier|Phaser)\\.a.*");

  /** Runnable by the JVM's word, but waiting for input that may never come. */
  private static final Pattern WATCHING =
      Pattern.compile(".*(WatchService|\\.DatagramSocket\\.receive|SignalDispatcher\\.).*");

  private static final Pattern ACCEPTING =
      Pattern.compile("(java\\.net|sun\\.nio\\.ch)\\.ServerSocket\\w*\\.accept\\(.*");

  private final Frames frames;
  private final Map<String, Set<Doing>> byMethod = new HashMap<>();

  /** Equal stacks from files are one object. */
  private final Map<Activity, IdentityHashMap<List<String>, Boolean>> known =
      new EnumMap<>(Activity.class);

  Idleness(Frames frames) {
    this.frames = frames;
  }

  /** A server's acceptors take turns at the socket's lock, so one waits there by design. */
  static boolean accepts(JavaThread thread) {
    return thread.stack().stream().anyMatch(ACCEPTING.asMatchPredicate());
  }

  boolean isIdle(Activity activity, JavaThread thread) {
    return known
        .computeIfAbsent(activity, first -> new IdentityHashMap<>())
        .computeIfAbsent(thread.stack(), stack -> judge(activity, stack));
  }

  private boolean judge(Activity activity, List<String> stack) {
    if (activity == Activity.BLOCKED) {
      return false;
    }
    if (activity == Activity.CARRYING || stack.isEmpty()) {
      return true;
    }
    List<String> all = stack.stream().map(Frames::methodOf).toList();
    // What the application has called, and is waiting in.
    List<String> inner =
        all.stream().takeWhile(it -> frames.ownerOf(it) != Owner.APPLICATION).toList();
    if (isDoing(all, Doing.SERVING) || isDoing(inner, Doing.SQL, Doing.BORROWING)) {
      return false;
    }
    if (inner.size() == all.size()) {
      return true;
    }
    // To keep a server alive, main awaits other threads or the end of its input.
    boolean isMain = all.get(all.size() - 1).endsWith(".main");
    if (activity == Activity.RUNNABLE) {
      return (isMain && all.get(0).startsWith("java.io.FileInputStream.read"))
          || isDoing(inner, Doing.LISTENING)
          || inner.stream().anyMatch(WATCHING.asMatchPredicate());
    }
    boolean awaitsAnother =
        isDoing(inner, Doing.AWAITING, Doing.HELD_BACK)
            || inner.stream().anyMatch(MEETING.asMatchPredicate());
    return !isDoing(inner, Doing.HTTP) && (!awaitsAnother || isMain);
  }

  private boolean isDoing(List<String> methods, Doing... any) {
    return methods.stream()
        .anyMatch(
            it -> !Collections.disjoint(byMethod.computeIfAbsent(it, Doing::in), List.of(any)));
  }
}
