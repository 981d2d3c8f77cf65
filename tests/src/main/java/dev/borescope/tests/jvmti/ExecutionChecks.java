package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.names;
import static dev.borescope.tests.jvmti.Expect.started;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.DirectEvent.Breakpoint;
import dev.borescope.jvmti.DirectEvent.ExceptionCatch;
import dev.borescope.jvmti.DirectEvent.ExceptionThrow;
import dev.borescope.jvmti.DirectEvent.MethodEntry;
import dev.borescope.jvmti.DirectEvent.MethodExit;
import dev.borescope.jvmti.DirectEvent.SampledObjectAlloc;
import dev.borescope.jvmti.DirectEvent.SingleStep;
import dev.borescope.jvmti.DirectEvent.VmObjectAlloc;
import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The events that bytecode causes. */
public final class ExecutionChecks extends Checks {
  private static double rate;

  private final List<@Nullable Object> seen = new ArrayList<>();
  private final Thread self = Thread.currentThread();

  static class Account {
    long balance;
    Object owner = "nobody";
  }

  static final class Savings extends Account {}

  private static int add(int first, int second) {
    return first + second;
  }

  private static Object echo(Object value, boolean throwing) {
    if (throwing) {
      throw new ArithmeticException();
    }
    return value;
  }

  private boolean isOwn(Frame frame) {
    return frame.method().declaringClass() == ExecutionChecks.class;
  }

  public void breakpointsShareALocationAndEndSeparately() {
    Location start = own("add").start();
    Subscription first =
        events.breakpoint(start, event -> seen.add("first " + event.frame().arguments()));
    Subscription second = events.breakpoint(start, event -> seen.add(names(stacks.trace(self, 1))));
    int sum = add(1, 2);
    first.close();
    sum += add(3, 4);
    second.close();
    sum += add(5, 6);
    equal(sum, 21);
    equal(seen, List.of("first [1, 2]", List.of("add"), List.of("add")));
  }

  private static long branchy(int choice) {
    long total = 1_000_000_000_000L;
    switch (choice) {
      case 1, 2, 3 -> total += 300;
      default -> total -= new int[2][3].length;
    }
    switch (choice) {
      case 1, 1000, 1_000_000 -> choice += 1000;
      default -> total += List.of().size();
    }
    return total + choice;
  }

  public void stepsThroughEachInstructionAndBreaksOnlyAtThose() {
    JvmMethod method = own("branchy");
    Set<Integer> stepped = new TreeSet<>();
    Subscription stepping =
        events.subscribe(
            SingleStep.class,
            self,
            event -> {
              if (event.frame().method().equals(method)) {
                stepped.add(event.frame().location().bytecodeIndex());
              }
            });
    long expected = branchy(1) + branchy(7);
    stepping.close();
    Set<Integer> accepted = new TreeSet<>();
    for (int index = -1; index <= method.bytecode().length; index++) {
      try {
        events.breakpoint(new Location(method, index), event -> {});
        accepted.add(index);
      } catch (JvmtiException e) {
        equal(e.error(), JvmtiError.INVALID_LOCATION);
      }
    }
    equal(accepted, stepped);
    equal(branchy(1) + branchy(7), expected);
  }

  public void hearsOfEntriesAndExits() {
    Subscription entries =
        events.subscribe(
            MethodEntry.class,
            self,
            event -> {
              if (isOwn(event.frame()) && !event.frame().method().isSynthetic()) {
                seen.add(event.frame().method().name() + event.frame().arguments());
              }
            });
    Subscription exits =
        events.subscribe(
            MethodExit.class,
            self,
            event -> {
              if (isOwn(event.frame()) && !event.frame().method().isSynthetic()) {
                seen.add(event.byException() ? "threw" : event.result());
              }
            });
    Object echoed = echo(add(-1, -2), false);
    try {
      echoed = echo("x", true);
    } catch (ArithmeticException expected) {
      entries.close();
      exits.close();
    }
    equal(echoed, -3);
    equal(seen, List.of("add[-1, -2]", -3, "echo[-3, false]", -3, "echo[x, true]", "threw"));
  }

  public void hearsOfThrowsAndCatches() {
    events.subscribe(
        ExceptionThrow.class,
        self,
        event ->
            seen.add(
                List.of(
                    event.exception(),
                    event.frame().method().name(),
                    event.handler().orElseThrow())));
    events.subscribe(
        ExceptionCatch.class,
        self,
        event -> seen.add(List.of(event.exception(), event.frame().location())));
    try {
      seen.add(echo("x", true));
    } catch (ArithmeticException e) {
      Location handler = (Location) ((List<?>) requireNonNull(seen.get(1))).get(1);
      equal(handler.method().name(), "hearsOfThrowsAndCatches");
      equal(seen, List.of(List.of(e, "echo", handler), List.of(e, handler)));
    }
    equal(seen.size(), 2);
  }

  public void watchesFields() {
    Savings savings = new Savings();
    JvmField balance = classes.field(Account.class, "balance");
    List<Subscription> watches = new ArrayList<>();
    watches.add(
        events.watchReads(balance, event -> seen.add(event.object() == savings ? "read" : event)));
    for (JvmField field :
        List.of(
            balance, classes.field(Account.class, "owner"), classes.field(getClass(), "rate"))) {
      watches.add(
          events.watchWrites(
              field, event -> seen.add(event.field().name() + "=" + event.newValue())));
    }
    savings.balance += 1L << 40;
    savings.owner = "Ann";
    rate = 0.5;
    watches.forEach(Subscription::close);
    savings.balance += (long) rate;
    equal(seen, List.of("read", "balance=1099511627776", "owner=Ann", "rate=0.5"));
  }

  public void samplesAllocationsAtTheInterval() throws Exception {
    AtomicLong samples = new AtomicLong();
    events.subscribe(
        SampledObjectAlloc.class,
        event -> {
          if (event.type() == Savings[].class) {
            event.setTag(event.size());
            samples.incrementAndGet();
          }
        });
    heap.setSamplingInterval(10_000);
    List<Object> kept = new ArrayList<>();
    finish(started(() -> IntStream.range(0, 20_000).forEach(each -> kept.add(new Savings[100]))));
    heap.setSamplingInterval(512 * 1024);
    long size = heap.sizeOf(kept.get(0));
    long expected = size * kept.size() / 10_000;
    that(samples.get() > expected / 2 && samples.get() < 2 * expected, samples + " of " + expected);
    equal(kept.stream().filter(array -> heap.tag(array) == size).count(), samples.get());
  }

  public void hearsOfReflectiveAllocations() {
    events.subscribe(VmObjectAlloc.class, self, event -> event.setTag(event.size()));
    Object array = java.lang.reflect.Array.newInstance(Account.class, 3, 2);
    equal(heap.tag(array), heap.sizeOf(array));
  }

  public void aListenerMayThrowBlockAllocateAndCauseEvents() {
    events.breakpoint(
        own("add").start(),
        event -> {
          seen.add(add(10, 20));
          Thread.sleep(1);
          heap.collectGarbage();
          throw new ArithmeticException("on purpose");
        });
    events.breakpoint(own("add").start(), event -> seen.add("next"));
    equal(add(1, 2) + add(3, 4), 10);
    equal(seen, List.of(30, "next", 30, "next"));
  }

  public void aListenerThatBlocksDoesNotSwallowAWakeUp() {
    events.breakpoint(
        own("add").start(),
        event -> seen.add(new Semaphore(0).tryAcquire(1, TimeUnit.MILLISECONDS)));
    expectToKeepAWakeUp();
  }

  public void anInterpretedListenerThatBlocksDoesNotSwallowAWakeUp() {
    events.subscribe(
        MethodEntry.class,
        self,
        event -> {
          if (isOwn(event.frame()) && event.frame().method().name().equals("add")) {
            seen.add(new Semaphore(0).tryAcquire(1, TimeUnit.MILLISECONDS));
          }
        });
    expectToKeepAWakeUp();
  }

  private void expectToKeepAWakeUp() {
    LockSupport.setCurrentBlocker(this);
    LockSupport.unpark(self);
    long start = System.nanoTime();
    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(add(5, 5)));
    that(seen.size() == 1 && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(9), "overslept");
    that(LockSupport.getBlocker(self) == this, "the thread's blocker changed");
    LockSupport.setCurrentBlocker(null);
  }

  private static int overflow(int depth) {
    return depth < 0 ? 0 : overflow(depth + 1) + 1;
  }

  public void aListenerAtTheEndOfTheStackDoesNoHarm() throws Exception {
    AtomicInteger hits = new AtomicInteger();
    Listener<Breakpoint> counter = event -> hits.incrementAndGet();
    events.breakpoint(own("overflow").start(), counter);
    Thread small =
        new Thread(
            null,
            () -> seen.add(thrown(StackOverflowError.class, () -> overflow(0))),
            "small",
            200_000);
    small.start();
    finish(small);
    that(seen.size() == 1 && hits.get() > 100, hits);
  }
}
