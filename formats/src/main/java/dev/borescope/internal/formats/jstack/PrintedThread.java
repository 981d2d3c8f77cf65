package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.codecs.hprof.Names;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a dump says of one thread, in any format. */
final class PrintedThread {
  private static final Pattern ARRAY = Pattern.compile("\\[{1,255}([ZBCSIJFD]|L.+;)");

  long id;
  final String name;
  boolean virtual;
  long carrier = NOBODY;
  Thread.@Nullable State state;

  /** The classes whose initialisers are on its stack. */
  final Set<String> initialising = new HashSet<>();

  @Nullable Lock awaited;
  Wait.Type waitType = Wait.Type.MONITOR;

  final List<String> stack = new ArrayList<>();
  final List<Lock> synchronizers = new ArrayList<>();
  private final List<Held> monitors = new ArrayList<>();

  /** A thread in {@code Object.wait} is still listed with the monitor that it gave up. */
  private @Nullable Lock released;

  PrintedThread(long id, String name) {
    this.id = id;
    this.name = name;
  }

  /** The identity is in hexadecimal, of at most 16 digits. */
  static Lock lock(String type, String identity) {
    return new Lock(
        ARRAY.matcher(type).matches() ? Names.sourceName(type) : type,
        Long.parseUnsignedLong(identity, 16));
  }

  /** Takes {@code pkg.Class.method(File.java:1)}, with a module before either part. */
  void addFrame(String frame) {
    int open = frame.lastIndexOf('(');
    if (open < 0 || !frame.endsWith(")")) {
      return;
    }
    String method = frame.substring(frame.lastIndexOf('/', open) + 1, open);
    // The hidden classes behind lambdas have addresses in their names, and say nothing.
    if (method.isEmpty() || Character.isDigit(method.charAt(0)) || method.contains("$$Lambda")) {
      return;
    }
    if (method.endsWith(".<clinit>")) {
      initialising.add(method.substring(0, method.lastIndexOf('.')));
    }
    stack.add(method + '(' + frame.substring(Math.max(open, frame.lastIndexOf('/')) + 1));
  }

  /** Takes the words in which HotSpot and {@code jcmd} say what it has to do with a lock. */
  void addLock(String relation, Lock lock) {
    switch (relation) {
      case "waiting to lock" -> await(Wait.Type.MONITOR, lock);
      case "parking to wait for" -> await(Wait.Type.LOCK, lock);
      case "waiting on", "waiting to re-lock in wait()" -> release(lock);
      case "locked" -> {
        // The JVM cannot always name the monitor in the frame of Object.wait.
        if (released == null && awaited == null && top().startsWith("java.lang.Object.wait")) {
          release(lock);
        }
        hold(lock);
      }
      case "" -> synchronizers.add(lock);
      default -> {
        // An eliminated lock holds nobody up.
      }
    }
  }

  /** In the frame that was added last. */
  void hold(Lock lock) {
    monitors.add(new Held(lock, stack.size() - 1));
  }

  void await(Wait.Type type, Lock lock) {
    waitType = type;
    awaited = lock;
  }

  void release(Lock lock) {
    released = lock;
    if (state == Thread.State.BLOCKED) {
      await(Wait.Type.MONITOR, lock);
    }
  }

  /** The classes whose initialisers it runs or waits for. */
  Stream<String> initialisersMet() {
    return awaited != null && waitType == Wait.Type.INITIALISER
        ? Stream.concat(initialising.stream(), Stream.of(awaited.className()))
        : initialising.stream();
  }

  /** Some JVMs list a monitor as locked while the thread still waits for it. */
  List<Held> monitors() {
    return monitors.stream()
        .filter(held -> !held.lock().equals(released) && !held.lock().equals(awaited))
        .toList();
  }

  /** Where the dump has none, as for a mounted virtual thread or on JDK 5, the stack tells. */
  Thread.State state() {
    if (state != null) {
      return state;
    }
    if (awaited != null && waitType == Wait.Type.MONITOR) {
      return Thread.State.BLOCKED;
    }
    String top = top();
    if (top.startsWith("java.lang.Thread.sleep")) {
      return Thread.State.TIMED_WAITING;
    }
    if (!top.contains(".misc.Unsafe.park(")
        && !top.startsWith("java.lang.VirtualThread.park")
        && !top.startsWith("java.lang.Object.wait")) {
      return Thread.State.RUNNABLE;
    }
    return stack.stream().anyMatch(it -> it.contains(".parkNanos(") || it.contains(".parkUntil("))
        ? Thread.State.TIMED_WAITING
        : Thread.State.WAITING;
  }

  private String top() {
    return stack.isEmpty() ? "" : stack.get(0);
  }
}
