package dev.borescope.jvmti;

/**
 * A right that an environment must hold to use some functions and events. The names are JVMTI's,
 * less {@code can_}, and the order is that of {@code jvmtiCapabilities}.
 *
 * <p><i>At load</i> marks those that HotSpot grants only if an agent asked for them as the JVM
 * started: name them under {@code Borescope-Capabilities} in the jar's manifest. <i>One holder</i>
 * marks those that one environment at a time can hold; a debugger takes most of them.
 */
public enum Capability {
  /** Tags and heap walks. */
  TAG_OBJECTS,
  /** Watches on writes to fields. At load; one holder. */
  GENERATE_FIELD_MODIFICATION_EVENTS,
  /** Watches on reads of fields. At load; one holder. */
  GENERATE_FIELD_ACCESS_EVENTS,
  /** A method's bytecode. Held from the start. */
  GET_BYTECODES,
  /** Whether a compiler made up a member. */
  GET_SYNTHETIC_ATTRIBUTE,
  /** The monitors that a thread holds. At load. */
  GET_OWNED_MONITOR_INFO,
  /** The monitor that a thread waits for. At load. */
  GET_CURRENT_CONTENDED_MONITOR,
  /** Who holds, and who waits for, an object's monitor. */
  GET_MONITOR_INFO,
  /** Running a call again. At load. */
  POP_FRAME,
  /** Replacing the code of loaded classes. */
  REDEFINE_CLASSES,
  /** Stopping and interrupting threads. */
  SIGNAL_THREAD,
  /** A class's source file. Held from the start. */
  GET_SOURCE_FILE_NAME,
  /** A method's lines. Held from the start. */
  GET_LINE_NUMBERS,
  /** The source maps that JSP and Kotlin compilers write. At load. */
  GET_SOURCE_DEBUG_EXTENSION,
  /** Reading and writing locals. At load; compiled code then keeps dead locals alive. */
  ACCESS_LOCAL_VARIABLES,
  /** Methods listed in the order of their class file. At load. */
  MAINTAIN_ORIGINAL_METHOD_ORDER,
  /** An event for each bytecode. At load. */
  GENERATE_SINGLE_STEP_EVENTS,
  /** Events for throws and catches. At load; every throw then takes an extra check. */
  GENERATE_EXCEPTION_EVENTS,
  /** An event when a chosen frame ends. At load. */
  GENERATE_FRAME_POP_EVENTS,
  /** Breakpoints. At load; one holder. */
  GENERATE_BREAKPOINT_EVENTS,
  /** Suspending and resuming threads. One holder. */
  SUSPEND,
  /** A promise that every modifiable class can be redefined. */
  REDEFINE_ANY_CLASS,
  /** The CPU time of the calling thread. */
  GET_CURRENT_THREAD_CPU_TIME,
  /** The CPU time of any platform thread. */
  GET_THREAD_CPU_TIME,
  /** An event for each call. At load. */
  GENERATE_METHOD_ENTRY_EVENTS,
  /** An event for each return. At load. */
  GENERATE_METHOD_EXIT_EVENTS,
  /** A promise that every class file passes through the hook. */
  GENERATE_ALL_CLASS_HOOK_EVENTS,
  /** Events for compiled code that comes and goes. */
  GENERATE_COMPILED_METHOD_LOAD_EVENTS,
  /** Events for contended monitors and {@code Object.wait}. */
  GENERATE_MONITOR_EVENTS,
  /** Events for objects that no bytecode allocated. */
  GENERATE_VM_OBJECT_ALLOC_EVENTS,
  /** An event when a native method is linked. */
  GENERATE_NATIVE_METHOD_BIND_EVENTS,
  /** Events around the collector's pauses. */
  GENERATE_GARBAGE_COLLECTION_EVENTS,
  /** An event when a tagged object is collected. */
  GENERATE_OBJECT_FREE_EVENTS,
  /** Returning from a method before its end. At load. */
  FORCE_EARLY_RETURN,
  /** Which frame took each monitor. At load. */
  GET_OWNED_MONITOR_STACK_DEPTH_INFO,
  /** A class's constant pool. */
  GET_CONSTANT_POOL,
  /** Renaming native methods so as to wrap them. */
  SET_NATIVE_METHOD_PREFIX,
  /** Passing loaded classes through the hook again. Take it before subscribing to the hook. */
  RETRANSFORM_CLASSES,
  /** A promise that every modifiable class can be retransformed. */
  RETRANSFORM_ANY_CLASS,
  /** An event when the heap runs out. */
  GENERATE_RESOURCE_EXHAUSTION_HEAP_EVENTS,
  /** An event when no thread can be made. */
  GENERATE_RESOURCE_EXHAUSTION_THREADS_EVENTS,
  /** An earlier start phase. At load; of no use to Java, which runs later. */
  GENERATE_EARLY_VMSTART,
  /** The hook for the first classes. At load; of no use to Java, which runs later. */
  GENERATE_EARLY_CLASS_HOOK_EVENTS,
  /** Events for a sample of all allocations. One holder. */
  GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS,
  /** Events for virtual threads, and suspending them all. JDK 21 and later. */
  SUPPORT_VIRTUAL_THREADS;
}
