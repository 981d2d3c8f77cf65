package dev.borescope.tests.jvmti;

import static dev.borescope.jvmti.Capability.GENERATE_OBJECT_FREE_EVENTS;
import static dev.borescope.jvmti.Capability.GET_BYTECODES;
import static dev.borescope.jvmti.Capability.GET_LINE_NUMBERS;
import static dev.borescope.jvmti.Capability.GET_SOURCE_FILE_NAME;
import static dev.borescope.jvmti.Capability.SUSPEND;
import static dev.borescope.jvmti.Capability.TAG_OBJECTS;
import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.started;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.DirectEvent.NativeMethodBind;
import dev.borescope.jvmti.DirectEvent.SingleStep;
import dev.borescope.jvmti.Extensions;
import dev.borescope.jvmti.JniCallCounter;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.QueuedEvent.ObjectFree;
import dev.borescope.jvmti.RawMonitor;
import dev.borescope.jvmti.VirtualMachine;
import dev.borescope.jvmti.VirtualMachine.Phase;
import dev.borescope.jvmti.VirtualMachine.Verbose;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

public final class VmChecks extends Checks {
  private volatile boolean ready;

  public void describesTheJvm() {
    VirtualMachine vm = jvmti.vm();
    equal(vm.version().major(), Runtime.version().feature());
    equal(vm.availableProcessors(), Runtime.getRuntime().availableProcessors());
    that(vm.phase() == Phase.LIVE && vm.locationsAreBytecodeIndexes(), vm.phase());
    equal(vm.properties().get("java.home"), System.getProperty("java.home"));
    equal(
        List.of(System.getProperty("colour"), String.valueOf(vm.properties().get("colour"))),
        List.of("manifest", "manifest"));
  }

  public void logsCollectionsWhenAsked() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    boolean before = memory.isVerbose();
    jvmti.vm().setVerbose(Verbose.GC, true);
    boolean during = memory.isVerbose();
    jvmti.vm().setVerbose(Verbose.GC, false);
    equal(List.of(before, during, memory.isVerbose()), List.of(false, true, false));
  }

  private static Path jarWith(String className) throws IOException {
    Path jar = Path.of(className + ".jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(className + ".class"));
      out.write(ClassFiles.empty(className, null));
    }
    return jar;
  }

  public void extendsTheClassPaths() throws Exception {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    jvmti.vm().appendToSystemClassPath(jarWith("Late"));
    equal(system.loadClass("Late").getClassLoader(), system);
    jvmti.vm().appendToBootClassPath(jarWith("Early"));
    equal(Class.forName("Early", false, null).getClassLoader(), null);
    refused(
        JvmtiError.ILLEGAL_ARGUMENT, () -> jvmti.vm().appendToBootClassPath(Path.of("absent.jar")));
  }

  private static void loadLibrary() {
    System.load(Path.of("libjni_subject.so").toAbsolutePath().toString());
  }

  private static native int wrappedonce();

  static int once() {
    return wrappedonce();
  }

  private static native int outerinnertwice();

  static int innertwice() {
    return outerinnertwice();
  }

  static int twice() {
    return innertwice();
  }

  private static native void leakReferences(int count);

  public void linksNativeMethodsThroughPrefixes() {
    loadLibrary();
    Queue<NativeMethodBind> bound = collect(NativeMethodBind.class);
    thrown(UnsatisfiedLinkError.class, VmChecks::once);
    jvmti.vm().setNativeMethodPrefixes(List.of("wrapped"));
    equal(once(), 1);
    jvmti.vm().setNativeMethodPrefixes(List.of("inner", "outer"));
    equal(twice(), 2);
    that(bound.contains(new NativeMethodBind(own("wrappedonce"))), bound);
  }

  public void countsJniCalls() {
    loadLibrary();
    leakReferences(1);
    JniCallCounter outer = jvmti.vm().countJniCalls();
    leakReferences(2);
    JniCallCounter inner = jvmti.vm().countJniCalls();
    leakReferences(3);
    outer.close();
    leakReferences(4);
    jvmti.close();
    leakReferences(5);
    JniCallCounter.Function weak = JniCallCounter.Function.NEW_WEAK_GLOBAL_REF;
    equal(Arrays.asList(outer.counts().get(weak), inner.counts().get(weak)), List.of(5L, 7L));
  }

  public void aRawMonitorExcludesAndSignals() throws Exception {
    RawMonitor monitor = jvmti.vm().newRawMonitor("checks");
    refused(JvmtiError.NOT_MONITOR_OWNER, monitor::signal);
    for (Runnable wake : List.<Runnable>of(monitor::signal, monitor::signalAll)) {
      ready = false;
      CountDownLatch inside = new CountDownLatch(1);
      Thread waiter =
          started(
              () ->
                  monitor.hold(
                      () -> {
                        inside.countDown();
                        Thread.sleep(20);
                        that(!ready, "entered while held");
                        while (!ready) {
                          monitor.await(Duration.ZERO);
                        }
                      }));
      inside.await();
      monitor.hold(
          () -> {
            ready = true;
            wake.run();
          });
      finish(waiter);
    }
    Thread.currentThread().interrupt();
    thrown(
        InterruptedException.class, () -> monitor.hold(() -> monitor.await(Duration.ofMinutes(1))));
    monitor.hold(jvmti::close);
    refused(JvmtiError.INVALID_MONITOR, () -> monitor.hold(() -> {}));
  }

  public void listsExtensions() {
    Extensions extensions = jvmti.extensions();
    equal(extensions.functions().get(0).id(), "com.sun.hotspot.functions.IsClassUnloadingEnabled");
    equal(extensions.events().get(0).parameters(), List.of("JNI Environment", "Class"));
    that(extensions.isClassUnloadingEnabled(), "class unloading");
  }

  public void saysHowToGetACapability() throws Exception {
    try (Jvmti bare = open()) {
      equal(bare.capabilities(), Set.of(GET_BYTECODES, GET_LINE_NUMBERS, GET_SOURCE_FILE_NAME));
      String live = refused(JvmtiError.MUST_POSSESS_CAPABILITY, () -> bare.heap().tag(this));
      that(live.contains("TAG_OBJECTS") && live.contains("addCapabilities"), live);
      String atLoad =
          refused(
              JvmtiError.MUST_POSSESS_CAPABILITY,
              () -> bare.events().subscribe(SingleStep.class, event -> {}));
      that(atLoad.contains("GENERATE_SINGLE_STEP_EVENTS") && atLoad.contains("manifest"), atLoad);
      String held =
          refused(JvmtiError.NOT_AVAILABLE, () -> bare.addCapabilities(TAG_OBJECTS, SUSPEND));
      that(held.contains("another agent") && !bare.capabilities().contains(TAG_OBJECTS), held);
      jvmti.relinquishCapabilities(SUSPEND);
      bare.addCapabilities(SUSPEND);
      that(!jvmti.potentialCapabilities().contains(SUSPEND), "one holder");
    }
    collect(ObjectFree.class);
    thrown(
        IllegalStateException.class,
        () -> jvmti.relinquishCapabilities(GENERATE_OBJECT_FREE_EVENTS));
  }

  public void closingUnderOtherThreadsCallsIsSafe() throws Exception {
    AtomicReference<Jvmti> current = new AtomicReference<>(open());
    AtomicInteger refusals = new AtomicInteger();
    Thread caller =
        started(
            () -> {
              while (!ready) {
                try {
                  requireNonNull(current.get()).threads().all();
                } catch (JvmtiException e) {
                  equal(e.error(), JvmtiError.INVALID_ENVIRONMENT);
                  refusals.incrementAndGet();
                }
              }
            });
    for (int round = 0; round < 200; round++) {
      requireNonNull(current.get()).close();
      if (round % 50 == 0) {
        int before = refusals.get();
        heap.collectGarbage();
        eventually(() -> refusals.get() > before);
      }
      current.set(open());
    }
    ready = true;
    finish(caller);
    requireNonNull(current.get()).close();
  }

  public void refusesNullsAndForgeries() {
    JvmMethod forged =
        (JvmMethod)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {JvmMethod.class},
                (proxy, method, arguments) -> "forged");
    thrown(
        IllegalArgumentException.class,
        () -> events.breakpoint(new Location(forged, 0), event -> {}));
    thrown(IllegalArgumentException.class, () -> collect(DirectEvent.class));
    thrown(NullPointerException.class, () -> stacks.traces(Arrays.asList(new Thread[1]), 1));
    thrown(ClassCastException.class, () -> stacks.traces(pollute(List.of("not a thread")), 1));
    thrown(ClassNotFoundException.class, () -> Class.forName("dev.borescope.internal.jvmti.Calls"));
  }

  @SuppressWarnings("unchecked")
  private static List<Thread> pollute(List<?> list) {
    return (List<Thread>) list;
  }
}
