package dev.borescope.jvmti;

import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An event whose listeners run on the thread that caused it, which waits for them. That thread may
 * hold any of the application's locks, and a virtual thread keeps its carrier meanwhile. All come
 * in the live phase. Each type names the capability that it needs, if any.
 */
public interface DirectEvent extends Event {
  /** Every agent has started, and the application is about to. */
  record VmInit(Thread thread) implements DirectEvent {}

  /** The JVM is ending, after its shutdown hooks. Queued events have had a second to arrive. */
  record VmDeath() implements DirectEvent {}

  /** A platform thread is about to run its first method. */
  record ThreadStart(Thread thread) implements DirectEvent {}

  /** A platform thread has left its last method. */
  record ThreadEnd(Thread thread) implements DirectEvent {}

  /**
   * A virtual thread is about to run its task. Needs {@link Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  record VirtualThreadStart(Thread thread) implements DirectEvent {}

  /** A virtual thread has ended its task. Needs {@link Capability#SUPPORT_VIRTUAL_THREADS}. */
  record VirtualThreadEnd(Thread thread) implements DirectEvent {}

  /**
   * A class file is about to be parsed, and can be replaced. The listener must not need the class
   * in question.
   */
  interface ClassFileLoad extends DirectEvent {
    /**
     * The name as in a class file, such as {@code java/util/List}; empty if the loader gave none.
     */
    String internalName();

    /** The defining loader; null for the boot loader. */
    @Nullable ClassLoader loader();

    /** The class that is being redefined or retransformed; null at its first load. */
    @Nullable Class<?> redefined();

    /** The class's protection domain, or null. */
    @Nullable ProtectionDomain protectionDomain();

    /** A copy of the class file, as earlier listeners and agents left it. */
    byte[] bytes();

    /**
     * Has the JVM parse this class file instead. Only the listener can call it to any effect.
     *
     * @throws JvmtiException {@code FAILS_VERIFICATION} or {@code INVALID_CLASS_FORMAT} for a bad
     *     class of the boot loader's. The JVM verifies those of other loaders as it links them.
     */
    void replace(byte[] classFile);
  }

  /** A class was loaded. It has no methods or fields to offer until it is prepared. */
  record ClassLoad(Class<?> type) implements DirectEvent {}

  /** A class is linked and none of its code has run: the moment for breakpoints and watches. */
  record ClassPrepare(Class<?> type) implements DirectEvent {}

  /** A thread reached a {@linkplain Events#breakpoint breakpoint} of this environment. */
  record Breakpoint(Frame frame) implements DirectEvent {}

  /**
   * A thread is about to run a bytecode. Subscribed threads are interpreted. Needs {@link
   * Capability#GENERATE_SINGLE_STEP_EVENTS}.
   */
  record SingleStep(Frame frame) implements DirectEvent {}

  /**
   * A method was called. Subscribed threads are interpreted. Needs {@link
   * Capability#GENERATE_METHOD_ENTRY_EVENTS}.
   */
  record MethodEntry(Frame frame) implements DirectEvent {}

  /**
   * A method is ending. Subscribed threads are interpreted. Needs {@link
   * Capability#GENERATE_METHOD_EXIT_EVENTS}.
   *
   * @param result boxed if primitive; null for {@code void}, for an exit by exception, and if the
   *     JDK is still constructing it
   */
  record MethodExit(Frame frame, boolean byException, @Nullable Object result)
      implements DirectEvent {}

  /**
   * A frame is ending for which {@link Frame#notifyOnPop} was called. Subscribe first. Needs {@link
   * Capability#GENERATE_FRAME_POP_EVENTS}.
   */
  record FramePop(Frame frame, boolean byException) implements DirectEvent {}

  /**
   * An exception was thrown. Needs {@link Capability#GENERATE_EXCEPTION_EVENTS}.
   *
   * <p>A thread at the end of its stack, as for a {@code StackOverflowError}, can run no listener.
   * This event and {@link ExceptionCatch} then come once it has unwound, when their frame has only
   * its method and location.
   *
   * @param handler where Java code will catch it, if anywhere; native code may do so first
   */
  record ExceptionThrow(Frame frame, Throwable exception, Optional<Location> handler)
      implements DirectEvent {}

  /** A handler is about to run. Needs {@link Capability#GENERATE_EXCEPTION_EVENTS}. */
  record ExceptionCatch(Frame frame, Throwable exception) implements DirectEvent {}

  /**
   * A {@linkplain Events#watchReads watched} field is about to be read.
   *
   * @param object null for a static field, or if the JDK is still constructing it
   */
  record FieldAccess(Frame frame, JvmField field, @Nullable Object object) implements DirectEvent {}

  /**
   * A {@linkplain Events#watchWrites watched} field is about to be written.
   *
   * @param object null for a static field, or if the JDK is still constructing it
   * @param newValue boxed if primitive; null if the JDK is still constructing it
   */
  record FieldModification(
      Frame frame, JvmField field, @Nullable Object object, @Nullable Object newValue)
      implements DirectEvent {
    /** The value that is about to go, if asked in the listener; null if the object is withheld. */
    public @Nullable Object oldValue() {
      return object == null && !Modifier.isStatic(field.modifiers()) ? null : field.get(object);
    }
  }

  /**
   * A native method is being linked. Needs {@link Capability#GENERATE_NATIVE_METHOD_BIND_EVENTS}.
   */
  record NativeMethodBind(JvmMethod method) implements DirectEvent {}

  /**
   * The thread is about to wait on an object. Needs {@link Capability#GENERATE_MONITOR_EVENTS}.
   *
   * @param timeout zero for none
   */
  record MonitorWait(Object monitor, Duration timeout) implements DirectEvent {}

  /**
   * A wait has ended, and the thread does not hold the monitor again yet. The listener must not
   * lock it. Needs {@link Capability#GENERATE_MONITOR_EVENTS}.
   */
  record MonitorWaited(Object monitor, boolean timedOut) implements DirectEvent {}

  /**
   * The thread is about to block on a monitor that another holds. Needs {@link
   * Capability#GENERATE_MONITOR_EVENTS}.
   */
  record MonitorContendedEnter(Object monitor) implements DirectEvent {}

  /**
   * The thread has the monitor that it blocked on. Needs {@link
   * Capability#GENERATE_MONITOR_EVENTS}.
   */
  record MonitorContendedEntered(Object monitor) implements DirectEvent {}

  /**
   * What the two allocation events share. The object itself is withheld, because it is not
   * constructed yet, and using a blank {@link Class} or {@link String} can crash the JVM.
   */
  interface Allocation {
    Class<?> type();

    /** In bytes. */
    long size();

    /**
     * Tags the object, so as to find it later or hear when it is freed. Needs {@link
     * Capability#TAG_OBJECTS}.
     */
    void setTag(long tag);
  }

  /**
   * The JVM allocated an object for reflection, JNI or itself. Needs {@link
   * Capability#GENERATE_VM_OBJECT_ALLOC_EVENTS}.
   */
  interface VmObjectAlloc extends DirectEvent, Allocation {}

  /**
   * An allocation was {@linkplain Heap#setSamplingInterval sampled}. Those that the JVM makes while
   * deoptimising are left out. Needs {@link Capability#GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS}.
   */
  interface SampledObjectAlloc extends DirectEvent, Allocation {}
}
