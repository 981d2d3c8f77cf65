package dev.borescope.internal.agent.blockers;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.agent.requests.libraries.FieldPath;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.jvmti.Jvmti;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lengths of pools' queues. It finds a pool through its threads, and reads only fields,
 * so it takes no lock and runs no code of the application's. For the feed's thread.
 */
final class Backlogs {
  private static final int MAX_WRAPPERS = 4;

  private final Output output;
  private final FieldPath inner;
  private final FieldPath queue;
  private final FieldPath pool;
  private final FieldPath length;
  private final FieldPath atomicLength;

  Backlogs(Output output, Jvmti jvmti) {
    this.output = output;
    // The JDK's threads, and the wrappers of Tomcat and Netty.
    inner = new FieldPath("holder|target|task|wrappedRunnable|runnable", jvmti, null);
    queue = new FieldPath("this$0.workQueue|_jobs", jvmti, null);
    pool = new FieldPath("pool", jvmti, null);
    // A queue of delayed tasks has neither, and its tasks are not late.
    length = new FieldPath("count", jvmti, null);
    atomicLength = new FieldPath("count|_size.value", jvmti, null);
  }

  void look(List<Thread> threads, long from, long to) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Thread thread : threads) {
      Object found = queueOf(thread);
      long tasks = found != null && seen.add(found) ? lengthOf(found) : 0;
      if (tasks > 0) {
        String name = ThreadIdentity.poolOf(ThreadIds.nameOf(thread));
        output.write(
            new Sample(
                JvmKinds.BACKLOG,
                Math.max(0, output.since(from)),
                to - from,
                ThreadIdentity.named(name),
                StackTable.EMPTY,
                JvmKinds.BACKLOG.labelled(name),
                null,
                1,
                tasks * (to - from)));
      }
    }
  }

  private @Nullable Object queueOf(Thread thread) {
    // The pool of virtual threads has waits of its own.
    if (thread instanceof ForkJoinWorkerThread) {
      return PlatformThreads.isCarrier(thread) ? null : pool.get(thread);
    }
    Object task = thread;
    for (int depth = 0; depth < MAX_WRAPPERS && task != null; depth++) {
      task = inner.get(task);
      Object found = queue.get(task);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private long lengthOf(Object found) {
    if (found.getClass() == ForkJoinPool.class) {
      return ((ForkJoinPool) found).getQueuedSubmissionCount();
    }
    return Math.max(length.number(found), atomicLength.number(found));
  }
}
