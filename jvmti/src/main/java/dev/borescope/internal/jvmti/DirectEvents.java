package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.jvmti.DirectEvent.Breakpoint;
import dev.borescope.jvmti.DirectEvent.ClassLoad;
import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.DirectEvent.ExceptionCatch;
import dev.borescope.jvmti.DirectEvent.ExceptionThrow;
import dev.borescope.jvmti.DirectEvent.FieldAccess;
import dev.borescope.jvmti.DirectEvent.FieldModification;
import dev.borescope.jvmti.DirectEvent.FramePop;
import dev.borescope.jvmti.DirectEvent.MethodEntry;
import dev.borescope.jvmti.DirectEvent.MethodExit;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEnter;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEntered;
import dev.borescope.jvmti.DirectEvent.MonitorWait;
import dev.borescope.jvmti.DirectEvent.MonitorWaited;
import dev.borescope.jvmti.DirectEvent.NativeMethodBind;
import dev.borescope.jvmti.DirectEvent.SingleStep;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Makes each direct event out of what {@code direct_events.c} passes, and delivers it. */
final class DirectEvents {
  private static volatile boolean prepared;

  private DirectEvents() {}

  /**
   * Loads what delivery needs. An event can come while its thread is loading one of these classes,
   * and loading it a second time from there would make the first attempt fail.
   */
  static void prepare(Environment environment, EventKind kind) {
    if (kind == EventKind.SAMPLED_OBJECT_ALLOC && !Calls.canSeeDeoptimisation()) {
      throw new JvmtiException(
          JvmtiError.NOT_AVAILABLE,
          "cannot tell when this JVM may safely run Java for an allocation");
    }
    if (!environment.isBuiltIn() && Environment.isInAgent()) {
      // A user's agent may have no thread of ours to do this.
      FullHeap.prepare();
    }
    if (kind.makesInterpreted()) {
      Calls.findInterpreterMode();
    } else if (kind == EventKind.EXCEPTION || kind == EventKind.EXCEPTION_CATCH) {
      Calls.prepareLateEvents();
    }
    if (prepared) {
      return;
    }
    environment.stacks().trace(Thread.currentThread(), 0);
    LockSupport.unpark(null);
    for (Class<?> type :
        List.of(
            ClassFileEvent.class,
            MethodCache.class,
            MethodImpl.class,
            FieldImpl.class,
            FrameImpl.class,
            DirectEvents.class)) {
      requireNonNull(type.getNestMembers());
    }
    prepared = true;
  }

  static @Nullable Object withoutFrame(
      Environment environment,
      EventKind kind,
      Subscriber[] subscribers,
      Object first,
      Object second,
      Object third,
      long value) {
    Object event =
        switch (kind) {
          case CLASS_FILE_LOAD_HOOK ->
              new ClassFileEvent((Class<?>) first, (ClassLoader) second, (Object[]) third);
          case CLASS_LOAD -> new ClassLoad((Class<?>) first);
          case CLASS_PREPARE -> new ClassPrepare((Class<?>) first);
          case MONITOR_WAIT -> new MonitorWait(first, Duration.ofMillis(value));
          case MONITOR_WAITED -> new MonitorWaited(first, value != 0);
          case MONITOR_CONTENDED_ENTER -> new MonitorContendedEnter(first);
          case MONITOR_CONTENDED_ENTERED -> new MonitorContendedEntered(first);
          case VM_OBJECT_ALLOC -> new AllocationEvent.ByVm(environment, first, value);
          case SAMPLED_OBJECT_ALLOC -> new AllocationEvent.Sampled(environment, first, value);
          default -> throw new IllegalArgumentException(kind.typeName);
        };
    Dispatcher.deliver(subscribers, event);
    return event instanceof ClassFileEvent file ? file.replacement() : null;
  }

  static void inMethod(
      EventKind kind,
      Subscriber[] subscribers,
      FrameImpl frame,
      Object first,
      Object second,
      Object third,
      long detail,
      long value) {
    try {
      switch (kind) {
        case BREAKPOINT -> breakpoint(subscribers, frame);
        case FIELD_ACCESS, FIELD_MODIFICATION -> {
          FieldImpl field = watchedField(subscribers, (Class<?>) first, detail);
          if (field != null) {
            Object newValue = Values.box(Descriptors.kind(field.descriptor()), value, third);
            watch(
                subscribers,
                field,
                kind == EventKind.FIELD_ACCESS
                    ? new FieldAccess(frame, field, second)
                    : new FieldModification(frame, field, second, newValue));
          }
        }
        default -> Dispatcher.deliver(subscribers, event(kind, frame, first, third, detail, value));
      }
    } finally {
      frame.finishEvent();
    }
  }

  private static Object event(
      EventKind kind, FrameImpl frame, Object first, Object third, long detail, long value) {
    MethodImpl method = frame.method();
    return switch (kind) {
      case METHOD_ENTRY -> new MethodEntry(frame);
      case SINGLE_STEP -> new SingleStep(frame);
      case METHOD_EXIT ->
          new MethodExit(
              frame, detail != 0, detail != 0 ? null : Values.box(method.resultKind, value, third));
      case FRAME_POP -> new FramePop(frame, detail != 0);
      case EXCEPTION ->
          new ExceptionThrow(
              frame,
              (Throwable) first,
              detail == 0
                  ? Optional.empty()
                  : Optional.of(
                      new Location(method.environment.methods().get(detail), (int) value)));
      case EXCEPTION_CATCH -> new ExceptionCatch(frame, (Throwable) first);
      case NATIVE_METHOD_BIND -> new NativeMethodBind(method);
      default -> throw new IllegalArgumentException(kind.typeName);
    };
  }

  private static void breakpoint(Subscriber[] subscribers, FrameImpl frame) {
    Breakpoint event = new Breakpoint(frame);
    for (Subscriber subscriber : subscribers) {
      if (subscriber.member == null || frame.isAt(subscriber.member.id, subscriber.bytecodeIndex)) {
        subscriber.deliver(event);
      }
    }
  }

  /** Null if the watch has just been closed. */
  private static @Nullable FieldImpl watchedField(
      Subscriber[] subscribers, Class<?> type, long id) {
    for (Subscriber subscriber : subscribers) {
      if (subscriber.member instanceof FieldImpl field
          && field.id == id
          && field.holder.isAssignableFrom(type)) {
        return field;
      }
    }
    return null;
  }

  private static void watch(Subscriber[] subscribers, FieldImpl field, Object event) {
    for (Subscriber subscriber : subscribers) {
      if (subscriber.member == null || field.equals(subscriber.member)) {
        subscriber.deliver(event);
      }
    }
  }
}
