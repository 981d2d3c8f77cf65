package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.atLeast;
import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.started;
import static dev.borescope.tests.jvmti.Expect.startedVirtual;
import static dev.borescope.tests.jvmti.Expect.that;

import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.DirectEvent.Breakpoint;
import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.DirectEvent.ExceptionThrow;
import dev.borescope.jvmti.DirectEvent.FieldAccess;
import dev.borescope.jvmti.DirectEvent.FieldModification;
import dev.borescope.jvmti.DirectEvent.FramePop;
import dev.borescope.jvmti.DirectEvent.MethodEntry;
import dev.borescope.jvmti.DirectEvent.MethodExit;
import dev.borescope.jvmti.DirectEvent.SampledObjectAlloc;
import dev.borescope.jvmti.DirectEvent.SingleStep;
import dev.borescope.jvmti.DirectEvent.ThreadEnd;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.QueuedEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Listeners that allocate, block, throw and collect garbage, on every event, under a busy program.
 */
public final class StormChecks extends Checks {
  private static final Set<Class<?>> INTERPRETING =
      Set.of(
          SingleStep.class,
          MethodEntry.class,
          MethodExit.class,
          FieldAccess.class,
          FieldModification.class,
          FramePop.class);

  private final Object lock = new Object();
  private final Set<Class<?>> heard = ConcurrentHashMap.newKeySet();
  private final AtomicLong count = new AtomicLong();
  private final byte[] greeter = ClassFiles.of(ClassFiles.Greeter.class);
  private long shared;

  private record Pair(long left, String right) {}

  private void misbehave(Class<?> type) {
    heard.add(type);
    long number = count.incrementAndGet();
    List<Location> trace = stacks.trace(Thread.currentThread(), 4);
    if (number % 64 == 0) {
      LockSupport.parkNanos(this, 1000);
    }
    if (number % 20_000 == 0) {
      heap.collectGarbage();
    }
    if (number % 4 == 0) {
      throw new IllegalStateException("on purpose, " + trace.size());
    }
  }

  private void listenToAll(Predicate<Class<?>> wanted) {
    for (Class<?> family : List.of(DirectEvent.class, QueuedEvent.class)) {
      for (Class<?> type : family.getClasses()) {
        boolean exists = atLeast(21) || !type.getSimpleName().startsWith("Virtual");
        if (Event.class.isAssignableFrom(type) && exists && wanted.test(type)) {
          events.subscribe(type.asSubclass(Event.class), event -> misbehave(type));
        }
      }
    }
  }

  private static long risky(Pair pair, long turn) {
    if (turn % 1021 == 1020) {
      throw new ArithmeticException(pair.right());
    }
    return pair.left();
  }

  /**
   * Its pair is scalar-replaced once compiled, so deoptimising it allocates in a delicate state.
   */
  private static long step(long turn) {
    Pair pair = new Pair(turn, "pair");
    try {
      return risky(new Pair(turn, "other"), turn) + pair.right().length();
    } catch (ArithmeticException e) {
      return -pair.left();
    }
  }

  private long work(int turns) throws Exception {
    long sum = 0;
    for (int turn = 0; turn < turns; turn++) {
      sum += step(turn);
      if (turn % 10_000 == 0) {
        sum += ClassFiles.inNewLoader(greeter).getDeclaredFields().length;
      }
      if (turn % (turns / 20) == 0) {
        synchronized (lock) {
          shared++;
          Thread.sleep(1);
        }
      }
    }
    return sum;
  }

  private void expectSameResults(int turns, Runnable listen) throws Exception {
    long expected = work(turns);
    listen.run();
    Queue<Long> results = new ConcurrentLinkedQueue<>();
    List<Thread> workers = new ArrayList<>();
    for (int index = 0; index < 4; index++) {
      Expect.Step task = () -> results.add(work(turns));
      workers.add(atLeast(21) && index % 2 == 0 ? startedVirtual(task) : started(task));
    }
    for (Thread worker : workers) {
      finish(worker);
    }
    jvmti.close();
    equal(List.copyOf(results), Collections.nCopies(4, expected));
    equal(shared, 100L);
  }

  public void compiledCodeComputesTheSame() throws Exception {
    heap.setSamplingInterval(256);
    expectSameResults(200_000, () -> listenToAll(type -> !INTERPRETING.contains(type)));
    that(
        heard.containsAll(
            Set.of(
                SampledObjectAlloc.class,
                ExceptionThrow.class,
                ClassPrepare.class,
                ThreadEnd.class)),
        heard);
  }

  public void interpretedCodeComputesTheSame() throws Exception {
    events.watchWrites(classes.field(getClass(), "shared"), event -> misbehave(event.getClass()));
    events.breakpoint(own("risky").start(), event -> misbehave(event.getClass()));
    expectSameResults(20, () -> listenToAll(type -> type != SingleStep.class));
    that(
        heard.containsAll(Set.of(MethodExit.class, Breakpoint.class, FieldModification.class)),
        heard);
  }
}
