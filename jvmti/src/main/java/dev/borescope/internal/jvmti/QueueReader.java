package dev.borescope.internal.jvmti;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.jvmti.QueuedEvent.ClassUnload;
import dev.borescope.jvmti.QueuedEvent.CodePosition;
import dev.borescope.jvmti.QueuedEvent.CompiledMethodLoad;
import dev.borescope.jvmti.QueuedEvent.CompiledMethodUnload;
import dev.borescope.jvmti.QueuedEvent.DataDumpRequest;
import dev.borescope.jvmti.QueuedEvent.DynamicCodeGenerated;
import dev.borescope.jvmti.QueuedEvent.Exhaustion;
import dev.borescope.jvmti.QueuedEvent.GarbageCollectionFinish;
import dev.borescope.jvmti.QueuedEvent.GarbageCollectionStart;
import dev.borescope.jvmti.QueuedEvent.ObjectFree;
import dev.borescope.jvmti.QueuedEvent.ResourceExhausted;
import dev.borescope.jvmti.QueuedEvent.VirtualThreadMount;
import dev.borescope.jvmti.QueuedEvent.VirtualThreadUnmount;
import dev.borescope.jvmti.QueuedEvent.VmStart;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The thread that turns the records of {@code queued_events.c} into events and delivers them. */
final class QueueReader implements Runnable {
  private static final long POLL_NANOS = 20_000_000;

  private final Environment environment;
  private final Headroom headroom = new Headroom();

  private QueueReader(Environment environment) {
    this.environment = environment;
  }

  static void start(Environment environment) {
    environment
        .threads()
        .startAgentThread("borescope events: " + environment.owner(), new QueueReader(environment));
  }

  @Override
  public void run() {
    // Links what a wait calls, while that can still allocate.
    pause(0);
    Calls.readQueue(environment.handle(), this);
  }

  /**
   * Called from {@code queue.c} before it allocates a batch. A failed allocation sets off
   * collections, whose events would wake this thread to fail again.
   */
  void awaitRoom(boolean lastBatchFailed) {
    if (lastBatchFailed) {
      headroom.ranOut();
    }
    while ((lastBatchFailed || !Dispatcher.exiting) && headroom.isShort()) {
      pause(POLL_NANOS);
    }
  }

  private static void pause(long nanos) {
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }

  /** Called from {@code queue.c}, with whole records. If this throws, they all count as lost. */
  void deliver(byte[] batch) {
    ByteBuffer records = ByteBuffer.wrap(batch).order(ByteOrder.nativeOrder());
    while (records.hasRemaining()) {
      // It may have filled during the last listener, whose failure is not thrown to here.
      if (FullHeap.isFull()) {
        awaitRoom(false);
      }
      EventKind kind = EventKind.BY_NUMBER[records.getInt()];
      int payloadLength = records.getInt();
      long nanos = records.getLong();
      long value = records.getLong();
      ByteBuffer payload = records.slice(records.position(), payloadLength).order(records.order());
      records.position(records.position() + payloadLength);
      Dispatcher.deliver(
          environment.events().subscribers(kind.number), event(kind, nanos, value, payload));
    }
  }

  private Object event(EventKind kind, long nanos, long value, ByteBuffer payload) {
    return switch (kind) {
      case VM_START -> new VmStart(value);
      case GARBAGE_COLLECTION_START -> new GarbageCollectionStart(nanos);
      case GARBAGE_COLLECTION_FINISH -> new GarbageCollectionFinish(nanos);
      case OBJECT_FREE -> new ObjectFree(nanos, value);
      case COMPILED_METHOD_LOAD ->
          new CompiledMethodLoad(
              nanos,
              environment.methods().find(value),
              payload.getLong(),
              payload.getInt(),
              positions(payload));
      case COMPILED_METHOD_UNLOAD -> new CompiledMethodUnload(nanos, value);
      case DYNAMIC_CODE_GENERATED -> new DynamicCodeGenerated(nanos, text(payload), (int) value);
      case DATA_DUMP_REQUEST -> new DataDumpRequest(nanos);
      case RESOURCE_EXHAUSTED ->
          new ResourceExhausted(nanos, Values.flags(Exhaustion.class, value), text(payload));
      case CLASS_UNLOAD -> new ClassUnload(nanos, text(payload));
      case VIRTUAL_THREAD_MOUNT -> new VirtualThreadMount(nanos, value);
      case VIRTUAL_THREAD_UNMOUNT -> new VirtualThreadUnmount(nanos, value);
      default -> throw new IllegalArgumentException(kind.typeName);
    };
  }

  private static List<CodePosition> positions(ByteBuffer payload) {
    CodePosition[] positions = new CodePosition[payload.remaining() / (2 * Integer.BYTES)];
    for (int index = 0; index < positions.length; index++) {
      positions[index] = new CodePosition(payload.getInt(), payload.getInt());
    }
    return Values.list(positions);
  }

  private static String text(ByteBuffer payload) {
    return new String(payload.array(), payload.arrayOffset(), payload.remaining(), UTF_8);
  }
}
