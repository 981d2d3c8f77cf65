package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.budget.Budget;
import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.agent.platform.SharedArchive;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.boot.WatchProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.values.Shares;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.options.watch.WatchOptions;
import dev.borescope.internal.recording.control.WatchStream.Ending;
import dev.borescope.internal.recording.control.WatchWriter;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * One {@code watch}, from checking its names to giving the classes their own code back. The
 * connection's thread runs it and never writes, so it ends on time whatever the reader does.
 */
public final class Watch implements Listener<DirectEvent.VmDeath> {
  private static final int POLL_MILLIS = 50;

  private final WatchOptions options;
  private final Outbox outbox = new Outbox();
  private final Notes notes = new Notes();

  public Watch(WatchOptions options) {
    this.options = options;
  }

  /**
   * Returns once the stream has it all, or has failed.
   *
   * @param awaitHangUp waits for so many milliseconds at most, and tells if the command has hung up
   * @throws BadInputException before it has written anything, if there is nothing to watch
   */
  public void run(OutputStream out, long durationNanos, IntPredicate awaitHangUp)
      throws IOException {
    SharedArchive.requireNoneIsWritten();
    Thread sender = AgentThreads.create(() -> send(out), "borescope sender");
    try (Jvmti jvmti = Environment.open("borescope")) {
      Layouts layouts = new Layouts(jvmti);
      long share = options.budget != 0 ? options.budget : Budget.strictest();
      CallProbe probe =
          new CallProbe(options, layouts, notes, outbox, share == 0 ? null : new Meter());
      if (!options.waits) {
        checkNames(new LoadedClasses(jvmti), layouts, probe);
      }
      WarmUp.run(layouts);
      Subscription death = jvmti.events().subscribe(DirectEvent.VmDeath.class, this);
      Ending ending = watch(probe, share, sender, durationNanos, awaitHangUp);
      sendNotes();
      outbox.add(
          new WatchWriter()
              .ended(ending, probe.wasCalled, probe.reporter.dropped(), probe.failures));
      outbox.close();
      death.close();
    } finally {
      outbox.close();
      // The socket's number must not be reused while the sender can still write to it.
      while (sender.isAlive()) {
        AgentThreads.pause(POLL_MILLIS * 100_000L);
      }
    }
  }

  @Override
  public void onEvent(DirectEvent.VmDeath event) {
    outbox.awaitDeliveryAtExit();
  }

  private void checkNames(LoadedClasses classes, Layouts layouts, CallProbe probe) {
    MethodCheck check = new MethodCheck(classes, notes);
    if (options.masked != null) {
      check.requireMembers(options.masked);
    }
    List<JvmMethod> methods = check.requireMethods(options.methods);
    for (int index = 0; index < probe.tests.length && check.sawAll(); index++) {
      Comparison comparison = options.condition.comparisons().get(index);
      new PathCheck(comparison, probe.tests[index].end, classes, layouts, notes).require(methods);
    }
  }

  private Ending watch(
      CallProbe probe, long share, Thread sender, long durationNanos, IntPredicate awaitHangUp)
      throws IOException {
    Budget budget = new Budget(share);
    int firstSite = WatchProbe.install(probe);
    if (firstSite < 0) {
      throw new BadInputException("this JVM has too many watches; end one first");
    }
    try {
      WatchAdvice advice = new WatchAdvice(options.methods, probe, notes, firstSite);
      try (Instrumenter instrumenter = new Instrumenter(advice)) {
        try {
          instrumenter.start();
          requireProbes(advice);
          if (probe.meter != null) {
            budget.add(new WatchProbes(probe.meter, probe, advice, instrumenter, notes));
            budget.start(StartTime.now());
          }
          outbox.add(new WatchWriter().started(advice.methodCount()));
          noteWhatItObeys(probe, share);
          sendNotes();
          probe.isOpen = true;
          sender.start();
          return follow(probe, advice, instrumenter, durationNanos, awaitHangUp);
        } finally {
          // First, since restoring takes time and could fail in a full heap.
          probe.isOpen = false;
          budget.close();
        }
      }
    } finally {
      WatchProbe.remove(probe);
    }
  }

  private void requireProbes(WatchAdvice advice) {
    if (advice.methodCount() == 0 && !advice.hasHeld() && !options.waits) {
      String obstacle = advice.firstObstacle();
      throw new BadInputException(
          obstacle != null
              ? obstacle + "; watch a method that calls it"
              : "no loaded class has code for '"
                  + options.methods
                  + "'; check the name"
                  + MethodCheck.OR_WAIT);
    }
  }

  private void noteWhatItObeys(CallProbe probe, long share) {
    probe.masks.follow(TraceRecorder.running());
    if (probe.masks.followsTrace()) {
      notes.add("the masks of the trace that is running apply");
    }
    if (share != options.budget) {
      notes.add("the running recording's budget of " + Shares.percent(share) + " applies");
    }
  }

  private Ending follow(
      CallProbe probe,
      WatchAdvice advice,
      Instrumenter instrumenter,
      long durationNanos,
      IntPredicate awaitHangUp)
      throws IOException {
    Headroom headroom = new Headroom();
    long start = System.nanoTime();
    while (true) {
      long left = durationNanos - (System.nanoTime() - start);
      if (probe.reporter.hasSentAll()) {
        return Ending.COUNT;
      } else if (left <= 0) {
        return Ending.DURATION;
      } else if (probe.masks.hasLostTrace()) {
        return Ending.MASKS_GONE;
      } else if (awaitHangUp.test((int) Math.min(POLL_MILLIS, 1 + left / 1_000_000))) {
        return Ending.ASKED;
      }
      try {
        boolean isShort = headroom.isShort();
        probe.isResting = FullHeap.isFull();
        if (!isShort) {
          instrumenter.catchUp();
          if (probe.masks.masksAll()) {
            notes.add("a masked call may have passed unseen, so every call is masked from now on");
          }
          sendNotes();
          if (advice.isAllOff()) {
            return Ending.BUDGET;
          }
        }
      } catch (OutOfMemoryError e) {
        headroom.ranOut();
      }
    }
  }

  private void sendNotes() throws IOException {
    for (String note; (note = notes.take()) != null; ) {
      outbox.add(new WatchWriter().note(note));
    }
  }

  private void send(OutputStream out) {
    try {
      outbox.deliverTo(out);
    } catch (IOException | RuntimeException | Error e) {
      // The command has gone. Nothing may reach the application's handler for uncaught exceptions.
    }
  }
}
