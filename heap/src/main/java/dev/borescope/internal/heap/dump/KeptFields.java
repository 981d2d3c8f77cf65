package dev.borescope.internal.heap.dump;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The only values that a redacted dump keeps. All are the JDK's own bookkeeping, without which any
 * reader would misstate sizes and threads. {@code docs/reference/redaction.md} lists them.
 */
final class KeptFields {
  private static final String CONCURRENT = "java.util.concurrent.";

  /** Primitive fields, by the class that declares them. A star stands for all of a class's. */
  static final List<String> NUMBERS =
      List.of(
          // How many elements a collection has, and where they are in its array.
          "java.util.ArrayDeque.head",
          "java.util.ArrayDeque.tail",
          "java.util.ArrayList.size",
          "java.util.EnumMap.size",
          "java.util.HashMap.size",
          "java.util.Hashtable.count",
          "java.util.IdentityHashMap.size",
          "java.util.ImmutableCollections$MapN.size",
          "java.util.ImmutableCollections$SetN.size",
          "java.util.LinkedList.size",
          "java.util.PriorityQueue.size",
          "java.util.TreeMap.size",
          "java.util.Vector.elementCount",
          "java.util.WeakHashMap.size",
          "java.lang.ThreadLocal$ThreadLocalMap.size",
          CONCURRENT + "ArrayBlockingQueue.count",
          CONCURRENT + "ArrayBlockingQueue.takeIndex",
          CONCURRENT + "ConcurrentHashMap.baseCount",
          CONCURRENT + "ConcurrentHashMap$CounterCell.value",
          CONCURRENT + "LinkedBlockingDeque.count",
          CONCURRENT + "PriorityBlockingQueue.size",
          CONCURRENT + "ScheduledThreadPoolExecutor$DelayedWorkQueue.size",
          // The limits that tell a full queue or pool from a leak.
          CONCURRENT + "LinkedBlockingDeque.capacity",
          CONCURRENT + "LinkedBlockingQueue.capacity",
          CONCURRENT + "ThreadPoolExecutor.maximumPoolSize",
          // Sizes that no record gives.
          "java.nio.Buffer.capacity",
          "java.nio.DirectByteBuffer$Deallocator.capacity",
          "jdk.internal.vm.StackChunk.size",
          // States of threads, tasks and loaders.
          CONCURRENT + "FutureTask.state",
          "java.lang.Thread.daemon",
          "java.lang.Thread.threadStatus",
          "java.lang.Thread$FieldHolder.daemon",
          "java.lang.Thread$FieldHolder.threadStatus",
          "java.lang.VirtualThread.*",
          "jdk.internal.loader.URLClassPath.closed",
          "sun.misc.URLClassPath.closed",
          // Offsets of fields, from which VisualVM works out the layout.
          "java.lang.Class$Atomic.annotationDataOffset",
          "java.lang.Class$Atomic.annotationTypeOffset",
          CONCURRENT + "FutureTask.runnerOffset",
          CONCURRENT + "FutureTask.waitersOffset",
          // The order of bytes in a thread's name.
          "java.lang.StringUTF16.*");

  static final String THREAD_NAME = "java.lang.Thread.name";
  static final String QUEUE_COUNT = CONCURRENT + "LinkedBlockingQueue.count";
  static final String STRING_VALUE = "java.lang.String.value";

  /** What stays of the one object that such a field leads to, and not of others of its class. */
  static final Map<String, String> OF_TARGET =
      Map.of(
          THREAD_NAME,
          "java.lang.String.coder",
          QUEUE_COUNT,
          CONCURRENT + "atomic.AtomicInteger.value");

  private KeptFields() {}

  /** Takes {@link #NUMBERS}, or the list that a redacted dump has of its own. */
  static boolean isAmong(Field field, Collection<String> names) {
    return names.contains(field.fullName()) || names.contains(field.owner() + ".*");
  }
}
