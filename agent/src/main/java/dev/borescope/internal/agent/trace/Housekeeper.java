package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.recording.box.Box;
import java.util.concurrent.locks.LockSupport;

/**
 * The tracer's own thread: it writes output files and dumps, and takes back what ended threads
 * held. It is apart from the recording's, which a slow disk or a heap dump must not hold up, and
 * which may fail while the black box goes on.
 */
final class Housekeeper implements Runnable {
  private static final long SWEEP_PERIOD_NANOS = 100_000_000;
  private static final long POLL_NANOS = 10_000_000;
  private static final long TICK_NANOS = 1_000_000;
  private static final long STOP_PATIENCE_NANOS = 4_000_000_000L;

  private final Engine engine;
  private final DeferredTasks errands;
  private final Streams streams;
  private final Exhaustion exhaustion;
  private final Runnable chores;
  private final Thread thread = AgentThreads.create(this, "borescope trace");
  private volatile boolean stopping;

  /** The chores run ten times a second. */
  Housekeeper(
      Engine engine,
      DeferredTasks errands,
      Streams streams,
      Exhaustion exhaustion,
      Runnable chores) {
    this.engine = engine;
    this.errands = errands;
    this.streams = streams;
    this.exhaustion = exhaustion;
    this.chores = chores;
  }

  void start(boolean withClock) {
    thread.start();
    if (withClock) {
      AgentThreads.create(new Clock(), "borescope clock").start();
    }
  }

  /** Has it complete the output files, and does not wait. */
  void askToStop() {
    stopping = true;
    LockSupport.unpark(thread);
  }

  /** Returns once the output files are complete, or it has waited long enough. */
  void stop() {
    askToStop();
    if (thread.getState() == Thread.State.NEW) {
      streams.close();
    }
    awaitEnd();
    if (thread.isAlive()) {
      engine.names.note("The recording ended before an output file or a dump was complete.");
    }
    errands.close();
  }

  /**
   * Waits for as long as a stopping thread gets on with its output, of which there is at most a
   * boxful.
   */
  void awaitEnd() {
    long written = -1;
    for (long since = 0; stopping && thread.isAlive(); ThisProcess.nap(TICK_NANOS)) {
      if (written != streams.blocksWritten()) {
        written = streams.blocksWritten();
        since = System.nanoTime();
      } else if (System.nanoTime() - since > STOP_PATIENCE_NANOS) {
        return;
      }
    }
  }

  @Override
  public void run() {
    // Makes its state, for which a full heap would have no room.
    engine.mute(true);
    Headroom headroom = new Headroom();
    long sweptAt = System.nanoTime();
    for (boolean last = false; !last; ) {
      last = stopping;
      try {
        engine.box.set(Box.HEARTBEAT, System.nanoTime());
        errands.runAll(streams);
        exhaustion.poll();
        if (!last && headroom.isShort()) {
          if (FullHeap.isFull()) {
            // They then only count what was dropped, which a kill must not hide.
            chores.run();
          }
          AgentThreads.pause(POLL_NANOS);
          continue;
        }
        if (last || System.nanoTime() - sweptAt > SWEEP_PERIOD_NANOS) {
          sweptAt = System.nanoTime();
          engine.threads.sweep();
          chores.run();
        }
        if (last) {
          streams.close();
        } else if (!streams.pump()) {
          AgentThreads.pause(POLL_NANOS);
        }
      } catch (OutOfMemoryError e) {
        headroom.ranOut();
        AgentThreads.pause(last ? 0 : SWEEP_PERIOD_NANOS);
      } catch (RuntimeException | Error e) {
        engine.names.note("The tracer's thread met an error (" + e + "); please report it.");
        AgentThreads.pause(last ? 0 : SWEEP_PERIOD_NANOS);
      }
    }
  }

  private final class Clock implements Runnable {
    @Override
    public void run() {
      while (!stopping) {
        engine.tick();
        AgentThreads.pause(TICK_NANOS);
      }
    }
  }
}
