package dev.borescope.internal.agent.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.agent.platform.HotSpotThreads;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the threads, each through the best source that this JDK has. It hands each thread
 * on at once, and keeps only what the wait graph needs.
 */
final class ThreadScan {
  private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;

  /** From here on a virtual thread can hold a monitor, or wait for one, without a carrier. */
  private static final int FIRST_JDK_THAT_UNMOUNTS_IN_MONITORS = 24;

  /** So many virtual threads fit in the room that the command has checked. */
  private static final int ALLOWED_FOR = 1000;

  private final int jdk = Runtime.version().feature();
  private final HotSpotThreads platform = new HotSpotThreads();
  private final ParkedThreads parked = new ParkedThreads(platform);
  private final Set<String> notes = new LinkedHashSet<>();
  private final Consumer<ScannedThread> listener;
  private @Nullable VirtualThreads virtual;
  private @Nullable ThreadSnapshots snapshots;
  private boolean sawInitialiser;

  private final Map<Long, Wait> waits = new HashMap<>();

  /** Includes all that are mounted, any of which may turn out to wait for an initialiser. */
  private final Map<Long, Thread> virtualWaiters = new HashMap<>();

  private final Map<Lock, Long> monitorHolders = new HashMap<>();
  private final Map<Long, Long> passengersByCarrier = new HashMap<>();

  /**
   * Monitors known by address alone, with the names that a blocked platform thread has for them.
   */
  private final Map<Lock, Lock> monitorNames = new HashMap<>();

  ThreadScan(Consumer<ScannedThread> listener) throws ReflectiveOperationException {
    this.listener = listener;
    if (jdk >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
      prepareForVirtualThreads();
    }
  }

  HotSpotThreads platform() {
    return platform;
  }

  /** Sentences on what could not be seen. */
  Set<String> notes() {
    return notes;
  }

  void scanAll() {
    scanPlatformThreads();
    if (virtual != null) {
      // Their number is not known before, so the command could not allow for them.
      Headroom headroom = new Headroom();
      int[] seen = {0};
      int[] leftOut = {0};
      virtual.forEach(
          platform.all(),
          thread -> {
            if (leftOut[0] > 0 || (seen[0]++ > ALLOWED_FOR && headroom.isShort())) {
              leftOut[0]++;
            } else {
              scanVirtualThread(thread);
            }
          });
      if (leftOut[0] > 0) {
        notes.add("The heap is nearly full, so " + leftOut[0] + " virtual threads are left out.");
      }
    }
  }

  /**
   * Looks at one thread, and first at the virtual thread that it carries. It makes no JVMTI
   * environment, and so sees no virtual thread's monitors.
   */
  void scanOne(long id) {
    Thread found =
        platform.all().stream().filter(it -> platform.idOf(it) == id).findAny().orElse(null);
    VirtualThreads all = virtual;
    if (all != null && (found == null || PlatformThreads.isCarrier(found))) {
      all.forEach(
          platform.all(),
          thread -> {
            if (found == null ? platform.idOf(thread) == id : found.equals(all.carrierOf(thread))) {
              add(readPlainly(thread, true, all.carrierOf(thread)));
            }
          });
    }
    if (found != null) {
      List<ScannedThread> threads =
          new ArrayList<>(
              hasManagement() ? ManagedThreads.read(id) : List.of(readPlainly(found, false, null)));
      if (snapshots != null) {
        correctBlockedThreads(threads, snapshots);
      }
      threads.forEach(this::add);
    }
  }

  /** Looks at every platform thread, and at those of these threads that were virtual waiters. */
  void scanAgain(ThreadScan earlier, Collection<Long> ids) {
    scanPlatformThreads();
    ids.stream()
        .map(earlier.virtualWaiters::get)
        .filter(Objects::nonNull)
        .forEach(this::scanVirtualThread);
  }

  /** Who waits for whom, by the waiting thread's id. */
  Map<Long, Wait> waits() {
    if (sawInitialiser) {
      Initialisers.waits(platform).forEach(this::addInitialiserWait);
    }
    waits.replaceAll(
        (thread, wait) -> wait.type() == Wait.Type.MONITOR ? settled(thread, wait) : wait);
    return waits;
  }

  /**
   * Both ends may be carriers, since an initialiser pins its virtual thread and those that wait.
   */
  private void addInitialiserWait(long thread, Wait wait) {
    long waiter = passengersByCarrier.getOrDefault(thread, thread);
    long holder = passengersByCarrier.getOrDefault(wait.holder(), wait.holder());
    waits.putIfAbsent(waiter, new Wait(wait.lock(), wait.type(), false, holder));
  }

  private Wait settled(long waiter, Wait wait) {
    Lock lock = monitorNames.getOrDefault(wait.lock(), wait.lock());
    long holder =
        wait.holder() == NOBODY
            ? monitorHolders.getOrDefault(lock, NOBODY)
            : passengersByCarrier.getOrDefault(wait.holder(), wait.holder());
    // A monitor is reentrant, so a thread that seems to wait for itself has just been given it.
    return new Wait(lock, Wait.Type.MONITOR, false, holder == waiter ? NOBODY : holder);
  }

  private void prepareForVirtualThreads() {
    try {
      virtual = new VirtualThreads();
      if (!virtual.areAllTracked()) {
        notes.add(
            "With -Djdk.trackAllThreads=false, the JDK hides every virtual thread that was not"
                + " started by a thread-per-task executor or a task scope.");
      }
    } catch (ReflectiveOperationException e) {
      notes.add("JDK " + jdk + " keeps its virtual threads where Borescope cannot find them.");
      return;
    }
    try {
      snapshots = new ThreadSnapshots(parked);
    } catch (ReflectiveOperationException e) {
      // The first virtual thread that is seen adds a note.
    }
  }

  private void scanPlatformThreads() {
    List<ScannedThread> threads = new ArrayList<>();
    if (hasManagement()) {
      threads = ManagedThreads.readAll();
    } else {
      for (Thread thread : platform.all()) {
        ScannedThread scanned =
            snapshots == null
                ? readPlainly(thread, false, null)
                : snapshots.read(thread, platform.idOf(thread), false);
        if (scanned != null) {
          threads.add(scanned);
        }
      }
      if (snapshots == null) {
        notes.add(
            "Without the module java.management, this JVM hides "
                + (readsMonitors()
                    ? "the classes of monitors, and those that nobody waits for."
                    : "all monitors, and so any deadlock on them."));
      }
    }
    if (snapshots != null) {
      correctBlockedThreads(threads, snapshots);
    }
    long self = platform.idOf(Thread.currentThread());
    threads.stream().filter(scanned -> scanned.id() != self).forEach(this::add);
    if (readsMonitors()) {
      platform.all().forEach(this::nameMonitor);
    }
  }

  /** The management module calls a thread runnable if its monitor's holder has no carrier. */
  private void correctBlockedThreads(List<ScannedThread> threads, ThreadSnapshots snapshots) {
    Map<Long, Thread> blocked = new HashMap<>();
    platform.all().stream()
        .filter(snapshots::isBlocked)
        .forEach(thread -> blocked.put(platform.idOf(thread), thread));
    threads.replaceAll(
        seen -> {
          Thread thread = seen.waiting() == null ? blocked.get(seen.id()) : null;
          ScannedThread again = thread == null ? null : snapshots.read(thread, seen.id(), false);
          return again != null && again.state() == Thread.State.BLOCKED ? again : seen;
        });
  }

  private void nameMonitor(Thread thread) {
    Wait wait = waits.get(platform.idOf(thread));
    if (wait != null && wait.type() == Wait.Type.MONITOR) {
      monitorNames.put(new Lock("", platform.pendingMonitorOf(thread)), wait.lock());
    }
  }

  private void scanVirtualThread(Thread thread) {
    ScannedThread scanned;
    if (snapshots != null) {
      scanned = snapshots.read(thread, platform.idOf(thread), true);
    } else {
      notes.add(
          readsMonitors()
              ? "This JDK hides the monitors that a virtual thread holds until someone waits for"
                  + " one, and a monitor's class unless a platform thread waits for it."
              : "This JDK hides the monitors of virtual threads, and so any deadlock on them.");
      scanned = readPlainly(thread, true, Objects.requireNonNull(virtual).carrierOf(thread));
    }
    if (scanned != null
        && add(scanned)
        && (scanned.waiting() != null || scanned.carrier() != null)) {
      virtualWaiters.put(scanned.id(), thread);
    }
  }

  /** Asks piece by piece, so a busy thread may move on between its stack and its state. */
  private ScannedThread readPlainly(
      Thread thread, boolean isVirtual, @Nullable Thread carrierBefore) {
    List<StackTraceElement> stack = Arrays.asList(thread.getStackTrace());
    Thread.State state = thread.getState();
    // Only a carrier that it had both before and after can have been pinned.
    Thread carrier = isVirtual && virtual != null ? virtual.carrierOf(thread) : null;
    carrier = Objects.equals(carrier, carrierBefore) ? carrier : null;
    Wait wait = parked.waitOf(state, LockSupport.getBlocker(thread));
    Thread runner = isVirtual ? carrier : thread;
    if (state == Thread.State.BLOCKED && runner != null && readsMonitors()) {
      long monitor = platform.pendingMonitorOf(runner);
      if (monitor != 0) {
        wait = new Wait(new Lock("", monitor), Wait.Type.MONITOR, false, platform.ownerOf(monitor));
      }
    }
    return new ScannedThread(
        platform.idOf(thread), thread.getName(), isVirtual, state, carrier, stack, List.of(), wait);
  }

  private static boolean hasManagement() {
    return ModuleLayer.boot().findModule("java.management").isPresent();
  }

  private boolean readsMonitors() {
    return jdk < FIRST_JDK_THAT_UNMOUNTS_IN_MONITORS;
  }

  private boolean add(ScannedThread scanned) {
    if (scanned.state() == Thread.State.TERMINATED || scanned.state() == Thread.State.NEW) {
      return false;
    }
    if (scanned.waiting() != null) {
      waits.put(scanned.id(), scanned.waiting());
    }
    if (scanned.carrier() != null) {
      passengersByCarrier.put(platform.idOf(scanned.carrier()), scanned.id());
    }
    for (Held held : scanned.monitors()) {
      // With two claims, the monitor changed hands or two objects share a hash.
      monitorHolders.merge(held.lock(), scanned.id(), (a, b) -> a.equals(b) ? a : NOBODY);
    }
    sawInitialiser = sawInitialiser || scanned.mayBeInInitialiser();
    listener.accept(scanned);
    return true;
  }
}
