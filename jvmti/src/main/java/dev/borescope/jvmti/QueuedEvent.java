package dev.borescope.jvmti;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An event that happens where Java may not run. It is copied to a queue, and its listeners run
 * later, in order, on a daemon thread of the environment's own. Each type names the capability that
 * it needs, if any.
 */
public interface QueuedEvent extends Event {
  /** When it happened, by {@link System#nanoTime}. */
  long nanoTime();

  /**
   * The JVM began to run Java. That was before any agent could listen, so subscribing replays it.
   */
  record VmStart(long nanoTime) implements QueuedEvent {}

  /**
   * A pause of the collector began. Needs {@link Capability#GENERATE_GARBAGE_COLLECTION_EVENTS}.
   */
  record GarbageCollectionStart(long nanoTime) implements QueuedEvent {}

  /**
   * A pause of the collector ended. Needs {@link Capability#GENERATE_GARBAGE_COLLECTION_EVENTS}.
   */
  record GarbageCollectionFinish(long nanoTime) implements QueuedEvent {}

  /** A tagged object was collected. Needs {@link Capability#GENERATE_OBJECT_FREE_EVENTS}. */
  record ObjectFree(long nanoTime, long tag) implements QueuedEvent {}

  /**
   * A method was compiled. Needs {@link Capability#GENERATE_COMPILED_METHOD_LOAD_EVENTS}.
   *
   * @param method empty if its class has been unloaded since
   * @param codeId names the code until its {@link CompiledMethodUnload}, and may be reused after
   */
  record CompiledMethodLoad(
      long nanoTime,
      Optional<JvmMethod> method,
      long codeId,
      int codeSize,
      List<CodePosition> positions)
      implements QueuedEvent {}

  /** Says that the machine code from an offset onwards came from a bytecode. */
  record CodePosition(int codeOffset, int bytecodeIndex) {}

  /**
   * Compiled code was discarded. Its method is not named, since that may be half unloaded. Needs
   * {@link Capability#GENERATE_COMPILED_METHOD_LOAD_EVENTS}.
   */
  record CompiledMethodUnload(long nanoTime, long codeId) implements QueuedEvent {}

  /** The JVM generated code of its own, such as a stub. */
  record DynamicCodeGenerated(long nanoTime, String name, int codeSize) implements QueuedEvent {}

  /** Someone asked agents for their data, by SIGQUIT or {@code jcmd PID JVMTI.data_dump}. */
  record DataDumpRequest(long nanoTime) implements QueuedEvent {}

  /**
   * The JVM ran out of something. Other JVMs than HotSpot may need {@link
   * Capability#GENERATE_RESOURCE_EXHAUSTION_HEAP_EVENTS} or {@link
   * Capability#GENERATE_RESOURCE_EXHAUSTION_THREADS_EVENTS}.
   */
  record ResourceExhausted(long nanoTime, Set<Exhaustion> flags, String description)
      implements QueuedEvent {}

  /** What ran out, and with what result. */
  enum Exhaustion {
    /** An {@link OutOfMemoryError} follows. */
    OUT_OF_MEMORY_ERROR,
    JAVA_HEAP,
    THREADS
  }

  /**
   * A class was unloaded. An extension of HotSpot's.
   *
   * @param internalName such as {@code com/shop/Cart}
   */
  record ClassUnload(long nanoTime, String internalName) implements QueuedEvent {}

  /**
   * A virtual thread got a carrier. An extension of HotSpot's. Needs {@link
   * Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  record VirtualThreadMount(long nanoTime, long threadId) implements QueuedEvent {}

  /**
   * A virtual thread left its carrier. An extension of HotSpot's. Needs {@link
   * Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  record VirtualThreadUnmount(long nanoTime, long threadId) implements QueuedEvent {}
}
