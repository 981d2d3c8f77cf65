package dev.borescope.tests.jvmti;

import static dev.borescope.jvmti.Capability.GENERATE_OBJECT_FREE_EVENTS;
import static dev.borescope.jvmti.Capability.TAG_OBJECTS;
import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.names;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.HeapFilter;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.QueuedEvent.ObjectFree;
import dev.borescope.tests.harness.Diagnostics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Runs in a JVM that has a fixed, touched heap and tracks its native memory. */
public final class LeakChecks extends Checks {
  private static final int ROUNDS = 50_000;

  private static long subject(long number, List<String> names) {
    return number + names.size();
  }

  /** What the process holds outside the Java heap, less the JIT's code and working memory. */
  private record Footprint(long residentKb, long allocations, long globalReferences) {
    static Footprint now() throws Exception {
      String tracked = Diagnostics.run("vmNativeMemory", "summary");
      String threads = Diagnostics.run("threadPrint");
      return new Footprint(
          sum("VmRSS:\\s+(\\d+)", Files.readString(Path.of("/proc/self/status"))),
          sum("(?s)- +(?:Internal|Serviceability) \\(.*?#(\\d+)", tracked),
          sum("JNI global refs: (\\d+)", threads) + sum("weak refs: (\\d+)", threads));
    }

    private static long sum(String pattern, String text) {
      long total =
          Pattern.compile(pattern)
              .matcher(text)
              .results()
              .mapToLong(match -> Long.parseLong(match.group(1)))
              .sum();
      that(total > 0 || pattern.startsWith("weak"), text);
      return total;
    }
  }

  private void expectNoLeak(int rounds, Expect.Step round) throws Exception {
    Footprint before = null;
    for (int count : new int[] {rounds / 5, rounds / 5, rounds}) {
      before = Footprint.now();
      for (int index = 0; index < count; index++) {
        round.run();
        // The JVM frees some things only at a pause, and the C library keeps what was once in use.
        if (index % (rounds / 10) == 0) {
          heap.collectGarbage();
        }
      }
    }
    Footprint after = Footprint.now();
    // The JVM counts each block that JVMTI allocates, so one leak in a round would show. Our own
    // blocks show only as resident memory.
    that(
        after.allocations() - requireNonNull(before).allocations() < rounds / 2,
        before + " then " + after);
    that(after.globalReferences() - before.globalReferences() < 10, before + " then " + after);
    that(after.residentKb() - before.residentKb() < 4_000, before + " then " + after);
  }

  /** Each round makes over twenty calls, so this makes over a million. */
  public void aMillionCallsLeakNothing() throws Exception {
    Thread self = Thread.currentThread();
    JvmMethod subject = own("subject");
    AtomicInteger returns = new AtomicInteger();
    events.breakpoint(
        own("label").start(),
        event -> {
          event.frame().returnEarly("early");
          returns.incrementAndGet();
        });
    expectNoLeak(
        ROUNDS,
        () -> {
          equal(label(), "early");
          threads.info(self);
          threads.all();
          threads.groupInfo(self.getThreadGroup());
          threads.ownedMonitorsByFrame(self);
          stacks.trace(self, 64);
          classes.info(List.class);
          classes.fields(LeakChecks.class);
          classes.sourceFile(List.class);
          classes.interfaces(List.class);
          subject.lines();
          subject.localVariables();
          subject.bytecode();
          heap.objectsWithTags(1, 2);
          jvmti.modules().named(null, "java.util");
          jvmti.extensions().isClassUnloadingEnabled();
          jvmti.vm().newRawMonitor("short-lived").close();
          refused(JvmtiError.THREAD_NOT_SUSPENDED, () -> threads.resume(self));
        });
    that(returns.get() > ROUNDS && subject(1, List.of()) == 1, returns);
  }

  private static String label() {
    return "late";
  }

  public void callsThatPauseTheJvmLeakNothing() throws Exception {
    Thread self = Thread.currentThread();
    expectNoLeak(
        2_000,
        () -> {
          stacks.allTraces(8);
          stacks.traces(List.of(self), 8);
          threads.monitorUsage(this);
          stacks.frame(self, 0).receiver();
          heap.referencesFrom(this, HeapFilter.all().withLimit(3));
          classes.constantPool(LeakChecks.class);
          jvmti.vm().properties();
        });
  }

  public void environmentsLeakNothing() throws Exception {
    expectNoLeak(
        500,
        () -> {
          try (Jvmti other = open(TAG_OBJECTS, GENERATE_OBJECT_FREE_EVENTS)) {
            other.events().subscribe(ObjectFree.class, event -> {});
            other.events().subscribe(ClassPrepare.class, event -> {});
            other.heap().setTag(this, 1);
            other.vm().newRawMonitor("left open");
          }
        });
    eventually(
        () -> threads.all().stream().noneMatch(thread -> thread.getName().startsWith("borescope")));
  }
}
