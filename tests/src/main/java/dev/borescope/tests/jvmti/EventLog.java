package dev.borescope.tests.jvmti;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Events;
import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.QueuedEvent;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Prints a line for each event of the {@link Scenario}, as {@code event_log.c} does. */
public final class EventLog implements JvmtiAgent {
  private static final String SCENARIO = "dev.borescope.tests.jvmti.Scenario";

  private final Queue<String> lines = new ConcurrentLinkedQueue<>();

  @Override
  public void start(Jvmti jvmti, String options) {
    Events events = jvmti.events();
    jvmti.heap().setSamplingInterval(0);
    if (Expect.atLeast(21)) {
      jvmti.addCapabilities(Capability.SUPPORT_VIRTUAL_THREADS);
      events.subscribe(DirectEvent.VirtualThreadStart.class, it -> ofJvm("VirtualThreadStart"));
      events.subscribe(DirectEvent.VirtualThreadEnd.class, it -> ofJvm("VirtualThreadEnd"));
    }
    events.subscribe(QueuedEvent.VmStart.class, it -> ofJvm("VMStart"));
    events.subscribe(DirectEvent.VmInit.class, it -> ofJvm("VMInit"));
    events.subscribe(QueuedEvent.GarbageCollectionStart.class, it -> ofJvm("GCStart"));
    events.subscribe(QueuedEvent.GarbageCollectionFinish.class, it -> ofJvm("GCFinish"));
    events.subscribe(QueuedEvent.ObjectFree.class, it -> ofJvm("ObjectFree " + it.tag()));
    events.subscribe(QueuedEvent.DataDumpRequest.class, it -> ofJvm("DataDumpRequest"));
    events.subscribe(QueuedEvent.ResourceExhausted.class, it -> ofJvm("ResourceExhausted"));
    events.subscribe(
        QueuedEvent.CompiledMethodLoad.class,
        it ->
            it.method()
                .filter(EventLog::isScenarios)
                .ifPresent(method -> ofJvm("Compiled " + method.name())));
    events.subscribe(DirectEvent.ThreadStart.class, it -> begin(jvmti, it.thread()));
    events.subscribe(DirectEvent.ThreadEnd.class, it -> ofThread("ThreadEnd"));
    events.subscribe(
        DirectEvent.ClassFileLoad.class,
        it -> ofClass("ClassFileLoad", String.valueOf(it.internalName())));
    events.subscribe(DirectEvent.ClassLoad.class, it -> ofClass("ClassLoad", it.type().getName()));
    events.subscribe(
        DirectEvent.ClassPrepare.class, it -> ofClass("ClassPrepare", it.type().getName()));
    events.subscribe(
        DirectEvent.VmObjectAlloc.class, it -> ofClass("VMObjectAlloc", it.type().getName()));
    events.subscribe(
        DirectEvent.NativeMethodBind.class,
        it -> ofClass("NativeMethodBind", it.method().declaringClass().getName()));
    events.subscribe(
        DirectEvent.VmDeath.class,
        it -> {
          ofJvm("VMDeath, lost " + events.lostCount());
          lines.forEach(System.out::println);
        });
  }

  private void watch(Jvmti jvmti, Class<?> type) {
    JvmField field = jvmti.classes().field(type, "watched");
    jvmti.events().watchReads(field, it -> at("FieldAccess", it.frame(), 0));
    jvmti.events().watchWrites(field, it -> at("FieldModification", it.frame(), it.newValue()));
    jvmti
        .events()
        .breakpoint(
            jvmti.classes().method(type, "work").start(),
            it -> {
              at("Breakpoint", it.frame(), 0);
              it.frame().notifyOnPop();
            });
  }

  private void begin(Jvmti jvmti, Thread thread) {
    Events events = jvmti.events();
    if (!thread.getName().startsWith("scene")) {
      return;
    }
    ofThread("ThreadStart");
    events.subscribe(
        DirectEvent.ExceptionThrow.class,
        thread,
        it -> at("Exception", it.frame(), it.handler().map(Location::bytecodeIndex).orElse(-1)));
    events.subscribe(
        DirectEvent.ExceptionCatch.class, thread, it -> at("ExceptionCatch", it.frame(), 0));
    if (!thread.getName().equals("scene-steps")) {
      return;
    }
    jvmti.classes().whenPrepared(SCENARIO, it -> watch(jvmti, it.type()));
    events.subscribe(DirectEvent.SingleStep.class, thread, it -> at("SingleStep", it.frame(), 0));
    events.subscribe(
        DirectEvent.MethodEntry.class, thread, it -> in("MethodEntry", it.frame(), false));
    events.subscribe(
        DirectEvent.MethodExit.class, thread, it -> in("MethodExit", it.frame(), it.byException()));
    events.subscribe(
        DirectEvent.FramePop.class, thread, it -> in("FramePop", it.frame(), it.byException()));
    events.subscribe(DirectEvent.MonitorWait.class, thread, it -> ofThread("MonitorWait"));
    events.subscribe(DirectEvent.MonitorWaited.class, thread, it -> ofThread("MonitorWaited"));
    events.subscribe(
        DirectEvent.MonitorContendedEnter.class, thread, it -> ofThread("MonitorContendedEnter"));
    events.subscribe(
        DirectEvent.MonitorContendedEntered.class,
        thread,
        it -> ofThread("MonitorContendedEntered"));
    events.subscribe(
        DirectEvent.SampledObjectAlloc.class,
        thread,
        it -> {
          ofClass("SampledObjectAlloc", it.type().getName());
          if (it.type().getName().endsWith("$Lazy")) {
            it.setTag(7);
          }
        });
  }

  private static boolean isScenarios(JvmMethod method) {
    return method.declaringClass().getName().equals(SCENARIO);
  }

  private void at(String event, Frame frame, @Nullable Object detail) {
    if (isScenarios(frame.method())) {
      ofThread(
          event
              + " "
              + frame.method().name()
              + " "
              + frame.location().bytecodeIndex()
              + " "
              + detail);
    }
  }

  private void in(String event, Frame frame, boolean thrown) {
    if (isScenarios(frame.method())) {
      ofThread(event + " " + frame.method().name() + " 0 " + (thrown ? 1 : 0));
    }
  }

  private void ofClass(String event, String name) {
    if (name.contains("$Lazy") || name.contains("Adler32")) {
      ofThread(event + (name.contains("$Lazy") ? " Lazy" : " Adler32"));
    }
  }

  private void ofThread(String event) {
    if (Thread.currentThread().getName().startsWith("scene")) {
      lines.add(Thread.currentThread().getName() + ": " + event);
    }
  }

  private void ofJvm(String event) {
    lines.add("jvm: " + event);
  }
}
