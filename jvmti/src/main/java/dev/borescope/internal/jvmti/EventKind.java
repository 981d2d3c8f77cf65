package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GENERATE_BREAKPOINT_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_COMPILED_METHOD_LOAD_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_EXCEPTION_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FIELD_ACCESS_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FIELD_MODIFICATION_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FRAME_POP_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_GARBAGE_COLLECTION_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_METHOD_ENTRY_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_METHOD_EXIT_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_MONITOR_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_NATIVE_METHOD_BIND_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_OBJECT_FREE_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_SINGLE_STEP_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_VM_OBJECT_ALLOC_EVENTS;
import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;

import dev.borescope.jvmti.Capability;
import org.jspecify.annotations.Nullable;

/**
 * The events, by the names of their types, so that subscribing to one loads no other's class. The
 * numbers are those of {@code jvmti.h}, and of {@code events.h} for HotSpot's extensions.
 */
enum EventKind {
  VIRTUAL_THREAD_UNMOUNT(47, "VirtualThreadUnmount", SUPPORT_VIRTUAL_THREADS),
  VIRTUAL_THREAD_MOUNT(48, "VirtualThreadMount", SUPPORT_VIRTUAL_THREADS),
  CLASS_UNLOAD(49, "ClassUnload", null),
  VM_INIT(50, "VmInit", null),
  VM_DEATH(51, "VmDeath", null),
  THREAD_START(52, "ThreadStart", null),
  THREAD_END(53, "ThreadEnd", null),
  CLASS_FILE_LOAD_HOOK(54, "ClassFileLoad", null),
  CLASS_LOAD(55, "ClassLoad", null),
  CLASS_PREPARE(56, "ClassPrepare", null),
  VM_START(57, "VmStart", null),
  EXCEPTION(58, "ExceptionThrow", GENERATE_EXCEPTION_EVENTS),
  EXCEPTION_CATCH(59, "ExceptionCatch", GENERATE_EXCEPTION_EVENTS),
  SINGLE_STEP(60, "SingleStep", GENERATE_SINGLE_STEP_EVENTS),
  FRAME_POP(61, "FramePop", GENERATE_FRAME_POP_EVENTS),
  BREAKPOINT(62, "Breakpoint", GENERATE_BREAKPOINT_EVENTS),
  FIELD_ACCESS(63, "FieldAccess", GENERATE_FIELD_ACCESS_EVENTS),
  FIELD_MODIFICATION(64, "FieldModification", GENERATE_FIELD_MODIFICATION_EVENTS),
  METHOD_ENTRY(65, "MethodEntry", GENERATE_METHOD_ENTRY_EVENTS),
  METHOD_EXIT(66, "MethodExit", GENERATE_METHOD_EXIT_EVENTS),
  NATIVE_METHOD_BIND(67, "NativeMethodBind", GENERATE_NATIVE_METHOD_BIND_EVENTS),
  COMPILED_METHOD_LOAD(68, "CompiledMethodLoad", GENERATE_COMPILED_METHOD_LOAD_EVENTS),
  COMPILED_METHOD_UNLOAD(69, "CompiledMethodUnload", GENERATE_COMPILED_METHOD_LOAD_EVENTS),
  DYNAMIC_CODE_GENERATED(70, "DynamicCodeGenerated", null),
  DATA_DUMP_REQUEST(71, "DataDumpRequest", null),
  MONITOR_WAIT(73, "MonitorWait", GENERATE_MONITOR_EVENTS),
  MONITOR_WAITED(74, "MonitorWaited", GENERATE_MONITOR_EVENTS),
  MONITOR_CONTENDED_ENTER(75, "MonitorContendedEnter", GENERATE_MONITOR_EVENTS),
  MONITOR_CONTENDED_ENTERED(76, "MonitorContendedEntered", GENERATE_MONITOR_EVENTS),
  RESOURCE_EXHAUSTED(80, "ResourceExhausted", null),
  GARBAGE_COLLECTION_START(81, "GarbageCollectionStart", GENERATE_GARBAGE_COLLECTION_EVENTS),
  GARBAGE_COLLECTION_FINISH(82, "GarbageCollectionFinish", GENERATE_GARBAGE_COLLECTION_EVENTS),
  OBJECT_FREE(83, "ObjectFree", GENERATE_OBJECT_FREE_EVENTS),
  VM_OBJECT_ALLOC(84, "VmObjectAlloc", GENERATE_VM_OBJECT_ALLOC_EVENTS),
  SAMPLED_OBJECT_ALLOC(86, "SampledObjectAlloc", GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS),
  VIRTUAL_THREAD_START(87, "VirtualThreadStart", SUPPORT_VIRTUAL_THREADS),
  VIRTUAL_THREAD_END(88, "VirtualThreadEnd", SUPPORT_VIRTUAL_THREADS);

  static final int NUMBER_LIMIT = 89;

  static final EventKind[] BY_NUMBER = new EventKind[NUMBER_LIMIT];

  static {
    for (EventKind kind : values()) {
      BY_NUMBER[kind.number] = kind;
    }
  }

  final int number;
  final String typeName;
  final @Nullable Capability capability;

  /**
   * Whether it comes only at either end of a thread's life or the JVM's, with no frame to speak of.
   */
  final boolean lifecycle;

  EventKind(int number, String typeName, @Nullable Capability capability) {
    this.number = number;
    this.typeName = typeName;
    this.capability = capability;
    lifecycle =
        switch (typeName) {
          case "VmInit",
              "VmDeath",
              "ThreadStart",
              "ThreadEnd",
              "VirtualThreadStart",
              "VirtualThreadEnd" ->
              true;
          default -> false;
        };
  }

  static EventKind of(Class<?> type) {
    String name = type.getName();
    String simpleName = name.substring(name.indexOf('$') + 1);
    for (EventKind kind : values()) {
      if (kind.typeName.equals(simpleName)
          && type.getClassLoader() == EventKind.class.getClassLoader()) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        name + " is not one of the types in DirectEvent or QueuedEvent");
  }

  /** Whether the JVM can enable it only for all threads at once. */
  boolean isGlobal() {
    return this == VM_INIT
        || this == VM_DEATH
        || this == THREAD_START
        || this == VIRTUAL_THREAD_START
        || this == CLASS_FILE_LOAD_HOOK
        || this == NATIVE_METHOD_BIND
        || this == VM_OBJECT_ALLOC;
  }

  /** Whether HotSpot interprets the threads that it is enabled for. */
  boolean makesInterpreted() {
    return this == SINGLE_STEP || (number >= FIELD_ACCESS.number && number <= METHOD_EXIT.number);
  }

  boolean isExtension() {
    return number < VM_INIT.number;
  }
}
