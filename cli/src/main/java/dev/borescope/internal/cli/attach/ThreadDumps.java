package dev.borescope.internal.cli.attach;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.formats.jstack.JstackReader;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Takes the agent's thread dump or, if the JVM has no room for that, the JVM's own. */
public final class ThreadDumps {
  private static final long CPU_WINDOW_NANOS = 250_000_000;
  private static final int MAX_FRAMES = 1024;

  /** Assumed where the frames cannot be counted. */
  private static final int USUAL_FRAMES = 200;

  /** Locks' holders are found by a walk of the heap, in the pause. This much takes about 0.2 s. */
  private static final long WALKABLE_HEAP_BYTES = 256 << 20;

  private final Target target;
  private final Room room;
  private final int threads;
  private final Map<String, String> hierarchies = new HashMap<>();

  private ThreadDumps(Target target) {
    this.target = target;
    room = Room.of(target);
    threads = target.threadCount();
  }

  public static ThreadDump take(Target target, Path library) {
    ThreadDumps dumps = new ThreadDumps(target);
    Optional<String> shortage = dumps.room.shortage(dumps.need());
    return shortage.isPresent()
        ? dumps.ofJvm(shortage.get())
        : AgentConnection.dumpThreads(target, library);
  }

  /**
   * Counting the frames costs a pause, so that is done only if the deepest stacks would not fit.
   */
  private Need need() {
    Need most = Need.ofThreadDump(threads, (long) threads * MAX_FRAMES);
    if (room.heapHolds(most.heap())) {
      return most;
    }
    long frames =
        AttachFlag.isSet(target)
            ? (long) threads * USUAL_FRAMES
            : Diagnostics.runOutsideHeap(target, "Thread.print")
                .lines()
                .filter(line -> line.startsWith("\tat "))
                .count();
    return Need.ofThreadDump(threads, frames);
  }

  /** Two dumps, of which the first gives the start of the window for CPU. */
  private ThreadDump ofJvm(String shortage) {
    long start = System.nanoTime();
    ThreadDump first = print("Thread.print", shortage);
    LockSupport.parkNanos(CPU_WINDOW_NANOS);
    String command = wantsHolders(first) ? "Thread.print -l" : "Thread.print";
    long window = System.nanoTime() - start;
    ThreadDump dump = print(command, shortage);
    List<String> notes = new ArrayList<>(dump.notes());
    notes.add(0, "This is the JVM's own dump, since it has " + shortage + ".");
    return dump.since(first, window, notes);
  }

  /** The JVM finds a deadlock of locks by itself, but not one that includes an initialiser. */
  private boolean wantsHolders(ThreadDump dump) {
    List<Wait> waits = List.copyOf(dump.waits().values());
    return waits.stream().anyMatch(wait -> wait.type() == Wait.Type.LOCK && wait.holder() == NOBODY)
        && (room.heapUsed() <= WALKABLE_HEAP_BYTES
            || waits.stream().anyMatch(wait -> wait.type() == Wait.Type.INITIALISER));
  }

  /** A dormant agent can print it too, but only into the heap. */
  private ThreadDump print(String command, String shortage) {
    if (!AttachFlag.isSet(target)) {
      return JstackReader.read(Diagnostics.runOutsideHeap(target, command), this::mayExtend);
    }
    if (!room.heapHolds(Need.ofThreadDump(threads, (long) threads * USUAL_FRAMES).heap())) {
      throw RoomCheck.refusal(
          target,
          shortage,
          "it forbids attaching, but 'kill -QUIT " + target.pid() + "' has it print its threads");
    }
    return JstackReader.read(Diagnostics.run(target, command), this::mayExtend);
  }

  private boolean mayExtend(String type, String supertype) {
    // The name comes from the dump, and a line break or a space in it would alter the command.
    if (!type.matches("[\\p{L}\\p{N}_$.]{1,200}")) {
      return true;
    }
    String tree =
        hierarchies.computeIfAbsent(
            type, name -> Diagnostics.run(target, "VM.class_hierarchy -i " + name));
    return tree.isEmpty()
        || tree.contains("-" + supertype + "/")
        || tree.contains(" " + supertype + "/");
  }
}
