package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.started;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;

import dev.borescope.jvmti.DirectEvent.MonitorContendedEnter;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEntered;
import dev.borescope.jvmti.DirectEvent.MonitorWait;
import dev.borescope.jvmti.DirectEvent.MonitorWaited;
import dev.borescope.jvmti.DirectEvent.ThreadEnd;
import dev.borescope.jvmti.DirectEvent.ThreadStart;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.Threads.GroupInfo;
import dev.borescope.jvmti.Threads.MonitorUsage;
import dev.borescope.jvmti.Threads.OwnedMonitor;
import dev.borescope.jvmti.Threads.State;
import dev.borescope.jvmti.Threads.ThreadInfo;
import dev.borescope.jvmti.Timers;
import dev.borescope.jvmti.Timers.TimerInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

public final class ThreadChecks extends Checks {
  private final AtomicLong spins = new AtomicLong();
  private volatile boolean done;

  private Thread spinner() {
    Thread thread =
        started(
            () -> {
              while (!done) {
                spins.incrementAndGet();
              }
            });
    eventually(() -> spins.get() > 0);
    return thread;
  }

  private void expectStill() throws InterruptedException {
    long before = spins.get();
    Thread.sleep(30);
    equal(spins.get(), before);
  }

  private void expectMoving() {
    long before = spins.get();
    eventually(() -> spins.get() > before);
  }

  public void describesThreadsAndGroups() throws Exception {
    ThreadGroup group = new ThreadGroup("workers");
    ThreadGroup inner = new ThreadGroup(group, "inner");
    Thread thread = new Thread(group, () -> eventually(() -> done), "wörker");

    thread.setDaemon(true);
    equal(threads.state(thread), Set.of());
    thread.start();
    equal(threads.current(), Thread.currentThread());
    that(threads.all().contains(thread), threads.all());
    equal(
        threads.info(thread),
        new ThreadInfo(
            "wörker", Thread.NORM_PRIORITY, true, group, thread.getContextClassLoader()));
    equal(
        threads.groupInfo(group),
        new GroupInfo("workers", 10, group.getParent(), List.of(thread), List.of(inner)));
    equal(threads.topGroups().get(0).getName(), "system");
    eventually(
        () ->
            threads
                .state(thread)
                .containsAll(Set.of(State.ALIVE, State.PARKED, State.WAITING_WITH_TIMEOUT)));
    done = true;
    finish(thread);
    equal(threads.state(thread), Set.of(State.TERMINATED));
    refused(JvmtiError.THREAD_NOT_ALIVE, () -> stacks.trace(thread, 1));
  }

  public void givesTheKernelsThreadId() throws Exception {
    AtomicInteger truth = new AtomicInteger();
    Thread thread =
        started(
            () -> {
              truth.set(kernelId());
              eventually(() -> done);
            });
    eventually(() -> truth.get() != 0);
    equal(threads.osThreadId(thread), OptionalInt.of(truth.get()));
    equal(threads.osThreadId(Thread.currentThread()), OptionalInt.of(kernelId()));
    done = true;
    finish(thread);
    equal(threads.osThreadId(thread), OptionalInt.empty());
  }

  private static int kernelId() throws IOException {
    return Integer.parseInt(Path.of("/proc/thread-self").toRealPath().getFileName().toString());
  }

  public void suspendsAndResumes() throws Exception {
    Thread thread = spinner();
    threads.suspend(thread);
    expectStill();
    that(threads.state(thread).contains(State.SUSPENDED), threads.state(thread));
    refused(JvmtiError.THREAD_SUSPENDED, () -> threads.suspend(thread));
    threads.resume(thread);
    expectMoving();
    refused(JvmtiError.THREAD_NOT_SUSPENDED, () -> threads.resume(thread));

    List<Thread> asked = List.of(new Thread(() -> {}), thread, Thread.currentThread());
    equal(threads.suspendAll(asked), List.of(thread));
    expectStill();
    equal(threads.resumeAll(asked), List.of(thread));
    expectMoving();
    done = true;
  }

  public void closingResumesWhatWasSuspended() {
    threads.suspend(spinner());
    jvmti.close();
    expectMoving();
    done = true;
  }

  public void stopsAndInterrupts() throws Exception {
    Queue<Throwable> caught = new ConcurrentLinkedQueue<>();
    Thread thread =
        started(
            () -> {
              caught.add(thrown(InterruptedException.class, () -> Thread.sleep(60_000)));
              caught.add(
                  thrown(
                      ArithmeticException.class,
                      () -> {
                        while (!done) {
                          spins.incrementAndGet();
                        }
                      }));
            });
    eventually(() -> threads.state(thread).contains(State.SLEEPING));
    threads.interrupt(thread);
    expectMoving();
    ArithmeticException stop = new ArithmeticException();
    threads.stop(thread, stop);
    finish(thread);
    that(caught.size() == 2 && caught.contains(stop), caught);
  }

  public void seesWhoHoldsAndWhoWaitsForAMonitor() throws Exception {
    Object lock = new Object();
    Thread waiter =
        started(
            () -> {
              synchronized (lock) {
                while (!done) {
                  lock.wait();
                }
              }
            });
    eventually(() -> threads.state(waiter).contains(State.IN_OBJECT_WAIT));
    Thread self = Thread.currentThread();
    synchronized (lock) {
      Thread blocked =
          started(
              () -> {
                synchronized (lock) {
                  done = true;
                  lock.notifyAll();
                }
              });
      eventually(() -> threads.contendedMonitor(blocked).equals(Optional.of(lock)));
      eventually(() -> threads.monitorUsage(lock).entering().contains(blocked));
      equal(threads.ownedMonitors(self), List.of(lock));
      equal(threads.ownedMonitorsByFrame(self), List.of(new OwnedMonitor(lock, 0)));
      MonitorUsage usage = threads.monitorUsage(lock);
      equal(usage.owner(), self);
      equal(usage.entryCount(), 1);
      equal(usage.waiting(), List.of(waiter));
    }
    finish(waiter);
    equal(threads.contendedMonitor(self), Optional.empty());
  }

  public void keepsStorageApartByThreadAndEnvironment() throws Exception {
    Thread other = spinner();
    threads.setStorage(other, Long.MIN_VALUE + 1);
    equal(threads.storage(other), Long.MIN_VALUE + 1);
    equal(threads.storage(Thread.currentThread()), 0L);
    try (Jvmti second = open()) {
      equal(second.threads().storage(other), 0L);
    }
    done = true;
  }

  public void anAgentThreadIsADaemonThatCausesNoEvents() throws Exception {
    AtomicInteger hits = new AtomicInteger();
    events.breakpoint(own("expectNothing").start(), event -> hits.incrementAndGet());
    Thread agent = threads.startAgentThread("helper", this::expectNothing);
    eventually(() -> done);
    finish(agent);
    that(agent.isDaemon() && hits.get() == 0, hits);
    expectNothing();
    equal(hits.get(), 1);
  }

  private void expectNothing() {
    done = true;
  }

  public void hearsOfThreadsOnTheThreadsThemselves() throws Exception {
    Queue<Object> seen = new ConcurrentLinkedQueue<>();
    Thread thread = new Thread(() -> seen.add("runs"));
    events.subscribe(
        ThreadStart.class,
        event -> {
          if (Thread.currentThread() == thread) {
            seen.add(event);
          }
        });
    events.subscribe(
        ThreadEnd.class,
        event -> {
          if (Thread.currentThread() == thread) {
            seen.add(event);
          }
        });
    thread.start();
    finish(thread);
    equal(List.copyOf(seen), List.of(new ThreadStart(thread), "runs", new ThreadEnd(thread)));
  }

  public void hearsOfContentionAndWaits() throws Exception {
    Object lock = new Object();
    List<Event> seen = new CopyOnWriteArrayList<>();
    Thread thread =
        started(
            () -> {
              eventually(() -> done);
              synchronized (lock) {
                while (seen.size() < 4) {
                  lock.wait(5);
                }
              }
            });
    events.subscribe(
        MonitorContendedEnter.class, thread, event -> keep(seen, event, event.monitor() == lock));
    events.subscribe(
        MonitorContendedEntered.class, thread, event -> keep(seen, event, event.monitor() == lock));
    events.subscribe(
        MonitorWait.class, thread, event -> keep(seen, event, event.monitor() == lock));
    events.subscribe(
        MonitorWaited.class, thread, event -> keep(seen, event, event.monitor() == lock));
    synchronized (lock) {
      done = true;
      eventually(() -> !seen.isEmpty());
    }
    finish(thread);
    equal(
        seen,
        List.of(
            new MonitorContendedEnter(lock),
            new MonitorContendedEntered(lock),
            new MonitorWait(lock, Duration.ofMillis(5)),
            new MonitorWaited(lock, true)));
  }

  private static void keep(List<Event> seen, Event event, boolean wanted) {
    if (wanted) {
      seen.add(event);
    }
  }

  public void measuresCpuAndElapsedTime() throws Exception {
    Timers timers = jvmti.timers();
    long before = System.nanoTime();
    long now = timers.nanoTime();
    that(before <= now && now <= System.nanoTime(), now);
    long own = timers.currentThreadCpuTime();
    Thread thread = spinner();
    Thread.sleep(200);
    own = timers.currentThreadCpuTime() - own;
    that(own > 0 && own < 100_000_000, own);
    eventually(() -> timers.threadCpuTime(thread) > 100_000_000);
    done = true;
    equal(timers.nanoTimeInfo().kind(), Timers.Kind.ELAPSED);
    equal(
        timers.currentThreadCpuTimeInfo(), new TimerInfo(Timers.Kind.TOTAL_CPU, -1, false, false));
    equal(timers.threadCpuTimeInfo(), timers.currentThreadCpuTimeInfo());
  }
}
