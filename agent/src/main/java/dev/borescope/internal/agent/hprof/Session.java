package dev.borescope.internal.agent.hprof;

import dev.borescope.internal.agent.alloc.Census;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.agent.platform.LastHook;
import dev.borescope.internal.agent.platform.Peer;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.QueuedEvent;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Owns the one thread that writes the output. Signals, the peer and the JVM's exit only give it
 * tasks, so dumps never overlap. A failure ends the profiling alone.
 */
final class Session implements Runnable, Listener<Event> {
  private static final long PERIOD_NANOS = 200_000_000;

  /** Signals that come faster than dumps are written must not hold up an exit for ever. */
  private static final int MAX_DUMPS_WAITING = 8;

  private static final int CALM_PERIODS = 3;

  /** An exit waits as long as the dump makes progress, but no longer than this for a stuck one. */
  private static final int MAX_STUCK_PERIODS = 100;

  /** Something to do with the profiler, on the session's thread. */
  interface Task {
    void run(Profiler profiler) throws IOException;
  }

  private final Jvmti jvmti;
  private final HprofOptions options;
  private final Destination destination;
  private final Console console;
  private final Profiler profiler;
  private final Ballast ballast;
  private final Headroom headroom = new Headroom();
  private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();

  private final AtomicInteger dumpsWanted = new AtomicInteger();

  private volatile @Nullable Thread thread;
  private volatile @Nullable Thread exiting;
  private volatile boolean collectorStopped;
  private volatile boolean ended;
  private @Nullable IOException failedStart;
  private int calmPeriods;

  Session(HprofOptions options, Destination destination) {
    this.options = options;
    this.destination = destination;
    ballast = new Ballast(options.heapDump || options.sites);
    jvmti = Environment.open("borescope");
    console = new Console(options.verbose);
    profiler = new Profiler(jvmti, options, destination, console);
  }

  /** Call on the main thread, before the application starts. */
  void start() {
    try {
      // At once, so that the file opens however soon the JVM is killed.
      profiler.begin();
      profiler.flush();
    } catch (IOException e) {
      failedStart = e;
    }
    profiler.listen();
    jvmti.events().subscribe(QueuedEvent.DataDumpRequest.class, this);
    jvmti.events().subscribe(DirectEvent.VmDeath.class, this);
    LastHook.HPROF.set(
        new Runnable() {
          @Override
          public void run() {
            awaitEnd();
          }
        });
    if (destination.stream instanceof Peer peer) {
      jvmti.threads().startAgentThread("borescope hprof commands", new Commands(peer, this));
    }
    profiler.startRecorders();
    thread = jvmti.threads().startAgentThread("borescope hprof", this);
  }

  void submit(Task task) {
    tasks.add(task);
    LockSupport.unpark(thread);
  }

  /** Whether tasks wait. One who makes them without end should wait too. */
  boolean isBusy() {
    return !tasks.isEmpty() && !ended;
  }

  @Override
  public void onEvent(Event event) {
    if (event instanceof DirectEvent.VmDeath) {
      // Anything is left to do here only after an exit that skipped the hook.
      collectorStopped = LastHook.collectorStopsBeforeDeath();
      awaitEnd();
    } else if (dumpsWanted.get() < MAX_DUMPS_WAITING) {
      dumpsWanted.incrementAndGet();
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void run() {
    try (destination.stream) {
      if (failedStart != null) {
        throw failedStart;
      }
      ballast.takeOn();
      while (exiting == null) {
        work(false);
        AgentThreads.pause(PERIOD_NANOS);
      }
      profiler.stopCountingAtExit();
      work(true);
    } catch (IOException e) {
      giveUp("can't write to " + destination.name + " (" + e.getMessage() + ")");
    } catch (RuntimeException | Error e) {
      giveUp("the agent failed (" + e + ")");
    } finally {
      ended = true;
      LockSupport.unpark(exiting);
    }
  }

  private void work(boolean atExit) throws IOException {
    boolean asked = atExit || dumpsWanted.get() > 0 || !tasks.isEmpty();
    if (asked) {
      ballast.drop();
    } else if (headroom.isShort()) {
      return;
    }
    try {
      profiler.keepUp();
      // Not at once after it was dropped, since a dump may be about to be asked for.
      calmPeriods = asked || Ballast.isHeld() ? 0 : calmPeriods + 1;
      if (calmPeriods > CALM_PERIODS) {
        ballast.takeOn();
      }
    } catch (OutOfMemoryError e) {
      if (!asked) {
        headroom.ranOut();
        return;
      }
    }
    for (Task task; (task = tasks.poll()) != null; ) {
      task.run(profiler);
    }
    if (collectorStopped) {
      profiler.forbidCollections();
    }
    for (; dumpsWanted.get() > 0; dumpsWanted.decrementAndGet()) {
      profiler.dumpAll();
    }
    if (atExit && options.dumpOnExit) {
      profiler.dumpAll();
    }
    profiler.flush();
  }

  private void giveUp(String cause) {
    ballast.drop();
    profiler.stop();
    console.error(cause + "; profiling has stopped and the application runs on");
  }

  private void awaitEnd() {
    ballast.drop();
    Census.numberThisThread(Census.UNCOUNTED);
    exiting = Thread.currentThread();
    Thread writer = thread;
    LockSupport.unpark(writer);
    for (int stuck = 0; writer != null && !ended && stuck < MAX_STUCK_PERIODS; ) {
      AgentThreads.pause(PERIOD_NANOS);
      stuck = writer.getState() == Thread.State.RUNNABLE ? 0 : stuck + 1;
    }
    // A second wait, at the JVM's death, would be in vain too.
    ended = true;
  }
}
