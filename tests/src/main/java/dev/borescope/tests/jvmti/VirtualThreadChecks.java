package dev.borescope.tests.jvmti;

import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;
import static dev.borescope.tests.jvmti.Expect.atLeast;
import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.names;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.startedVirtual;
import static dev.borescope.tests.jvmti.Expect.that;

import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEnter;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEntered;
import dev.borescope.jvmti.DirectEvent.MonitorWait;
import dev.borescope.jvmti.DirectEvent.MonitorWaited;
import dev.borescope.jvmti.DirectEvent.VirtualThreadEnd;
import dev.borescope.jvmti.DirectEvent.VirtualThreadStart;
import dev.borescope.jvmti.Extensions;
import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.QueuedEvent.VirtualThreadMount;
import dev.borescope.jvmti.QueuedEvent.VirtualThreadUnmount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Before JDK 21, each of these checks that the refusal names the release. */
public final class VirtualThreadChecks extends Checks {
  private final AtomicLong turns = new AtomicLong();
  private volatile boolean done;

  private static boolean tooOldFor(Expect.Step step) {
    if (!atLeast(21)) {
      String message = refused(JvmtiError.NOT_AVAILABLE, step);
      that(message.contains("needs JDK 21"), message);
    }
    return !atLeast(21);
  }

  public void hearsOfVirtualThreads() throws Exception {
    if (tooOldFor(() -> collect(VirtualThreadStart.class))) {
      return;
    }
    Queue<VirtualThreadStart> starts = collect(VirtualThreadStart.class);
    Queue<VirtualThreadEnd> ends = collect(VirtualThreadEnd.class);
    Queue<VirtualThreadMount> mounts = collect(VirtualThreadMount.class);
    Queue<VirtualThreadUnmount> unmounts = collect(VirtualThreadUnmount.class);
    Thread thread = startedVirtual(() -> Thread.sleep(20));
    finish(thread);
    that(starts.contains(new VirtualThreadStart(thread)), starts);
    eventually(() -> ends.contains(new VirtualThreadEnd(thread)));
    eventually(
        () -> mounts.stream().filter(event -> event.threadId() == thread.getId()).count() >= 2);
    eventually(() -> unmounts.stream().anyMatch(event -> event.threadId() == thread.getId()));
  }

  public void suspendsAllVirtualThreads() throws Exception {
    if (tooOldFor(() -> threads.suspendVirtualThreads(List.of()))) {
      return;
    }
    Thread thread =
        startedVirtual(
            () -> {
              while (!done) {
                turns.incrementAndGet();
                Thread.sleep(1);
              }
            });
    eventually(() -> turns.get() > 0);
    threads.suspendVirtualThreads(List.of());
    long before = turns.get();
    Thread.sleep(30);
    equal(turns.get(), before);
    that(
        stacks.trace(thread, 50).stream()
            .anyMatch(at -> at.method().declaringClass() == getClass()),
        thread);
    threads.resumeVirtualThreads(List.of());
    eventually(() -> turns.get() > before);

    threads.suspend(thread);
    jvmti.close();
    done = true;
    finish(thread);
  }

  public void findsCarriers() throws Exception {
    Extensions extensions = jvmti.extensions();
    if (tooOldFor(() -> extensions.virtualThreadOn(Thread.currentThread()))) {
      return;
    }
    Thread thread =
        startedVirtual(
            () -> {
              while (!done) {
                turns.incrementAndGet();
              }
            });
    eventually(() -> turns.get() > 0);
    equal(
        extensions.virtualThreadOn(extensions.carrierOf(thread).orElseThrow()),
        Optional.of(thread));
    equal(extensions.virtualThreadOn(Thread.currentThread()), Optional.empty());
    equal(threads.osThreadId(thread), OptionalInt.empty());
    done = true;
    finish(thread);
  }

  private static int twice(int number) {
    return 2 * number;
  }

  public void aBreakpointOnAVirtualThreadReadsLocalsAndMayBlock() throws Exception {
    if (tooOldFor(() -> jvmti.addCapabilities(SUPPORT_VIRTUAL_THREADS))) {
      return;
    }
    Queue<Object> seen = new ConcurrentLinkedQueue<>();
    events.breakpoint(
        own("twice").start(),
        event -> {
          Thread.sleep(5);
          seen.addAll(
              List.of(event.frame().thread(), event.frame().locals(), event.frame().kind()));
          seen.addAll(names(stacks.trace(Thread.currentThread(), 1)));
        });
    Thread thread = startedVirtual(() -> seen.add(twice(4)));
    finish(thread);
    equal(
        List.copyOf(seen),
        List.of(thread, Map.of("number", 4), Frame.Kind.INTERPRETED, "twice", 8));
  }

  public void listenersSurviveContendingVirtualThreads() throws Exception {
    if (tooOldFor(() -> threads.resumeVirtualThreads(List.of()))) {
      return;
    }
    AtomicInteger heard = new AtomicInteger();
    for (Class<? extends DirectEvent> type :
        List.of(
            MonitorContendedEnter.class,
            MonitorContendedEntered.class,
            MonitorWait.class,
            MonitorWaited.class)) {
      events.subscribe(
          type,
          event -> {
            stacks.trace(Thread.currentThread(), 20);
            LockSupport.parkNanos(this, 10_000);
            heard.incrementAndGet();
          });
    }
    Object lock = new Object();
    List<Thread> all = new ArrayList<>();
    for (int index = 0; index < 100; index++) {
      all.add(
          startedVirtual(
              () -> {
                synchronized (lock) {
                  Thread.sleep(1);
                  lock.wait(1);
                  turns.incrementAndGet();
                }
              }));
    }
    heap.collectGarbage();
    for (Thread thread : all) {
      finish(thread);
    }
    that(turns.get() == 100 && heard.get() >= 200, heard);
  }
}
