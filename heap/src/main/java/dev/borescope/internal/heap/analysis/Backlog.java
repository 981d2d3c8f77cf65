package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Explains a pile that is the queue of an executor or a timer. */
final class Backlog {
  // The states of a FutureTask, and of a TimerTask.
  private static final int FUTURE_CANCELLED = 4;
  private static final int TIMER_CANCELLED = 3;

  private static final int LEAST_CERTAIN = 1000;

  private Backlog() {}

  /** Describes the finding if its first subject is such a queue, and returns whether it is. */
  static boolean explain(LeakScene scene, Finding finding, Entries entries) {
    Heap heap = scene.heap();
    int queue = finding.subjects.getInt(0);
    int owner = heap.paths.before(queue);
    IntArrayList workers = new IntArrayList();
    for (int thread : scene.threads().all.toIntArray()) {
      if (!scene.threads().isVirtual(thread) && worksOff(scene, thread, queue, owner)) {
        workers.add(thread);
      }
    }
    if (entries.isMap() || (workers.isEmpty() && heap.follow(owner, "workQueue") != queue)) {
      return false;
    }
    IntArrayList tasks = new IntArrayList();
    int cancelled = 0;
    int periodic = 0;
    int scheduled = 0;
    for (int element : entries.keys.toIntArray()) {
      if (element != 0) {
        tasks.add(scene.threads().task(element));
        long state = heap.number(element, "state", 0);
        boolean isTimers = heap.type(element).isA("java.util.TimerTask");
        boolean isFuture = heap.type(element).isA("java.util.concurrent.FutureTask");
        cancelled +=
            isTimers
                ? state == TIMER_CANCELLED ? 1 : 0
                : isFuture && state >= FUTURE_CANCELLED ? 1 : 0;
        if (isTimers || (isFuture && heap.type(element).field("period") != null)) {
          scheduled++;
          periodic += heap.number(element, "period", 0) != 0 ? 1 : 0;
        }
      }
    }
    String task = entries.commonestClass(tasks);
    boolean isTimer = heap.type(queue).name.equals("java.util.TaskQueue");
    int forkJoinPool = workers.isEmpty() ? 0 : heap.follow(workers.getInt(0), "pool");
    if (forkJoinPool != 0 && heap.type(forkJoinPool).isA("java.util.concurrent.ForkJoinPool")) {
      finding.heldBy.set(0, scene.places().of(forkJoinPool).name());
    }
    finding.cause = Suspect.Cause.BACKLOG;
    // Tasks that are not due yet are meant to wait.
    finding.isCertain =
        entries.count >= LEAST_CERTAIN && 2 * (scheduled - cancelled) <= tasks.size();
    finding.say(
        (isTimer ? "The timer " : "The executor ")
            + (finding.heldBy.get(0).matches("java\\..*(Thread|Worker).*") && !workers.isEmpty()
                ? "of the threads named like \"" + scene.threads().pattern(workers.getInt(0)) + "\""
                : "in " + finding.heldBy.get(0))
            + " has "
            + Words.count(entries.count, "task")
            + " in its queue"
            + (task == null || task.contains("FutureTask")
                ? ""
                : ", most often " + Words.objects(task))
            + ".");
    String kept = entries.commonestClass(entries.applicationObjects());
    if (kept != null && !kept.equals(task)) {
      finding.say("They keep " + kept + " objects.");
    }
    if (2 * cancelled > tasks.size()) {
      finding.say(
          "Of a sample, "
              + Words.share(cancelled, tasks.size())
              + " are cancelled, and stay until they are due; "
              + (scheduled > 0 && !isTimer ? "setRemoveOnCancelPolicy(true)" : "purge()")
              + " removes them.");
    } else if (2 * scheduled > tasks.size()) {
      finding.say(
          2 * periodic > tasks.size()
              ? "They are periodic, and stay until they are cancelled."
              : "They are scheduled, and stay until they are due.");
    }
    if (workers.isEmpty()) {
      finding.say("It has no worker.");
    } else {
      finding.threads = scene.threads().groups(workers);
      finding.say(
          "It has "
              + Words.count(workers.size(), "worker")
              + ": "
              + scene.threads().doing(finding.threads.get(0), workers.size())
              + ".");
    }
    return true;
  }

  /** A fork-join pool has an array of queues, each of which has an array of tasks. */
  private static boolean worksOff(LeakScene scene, int thread, int queue, int owner) {
    Heap heap = scene.heap();
    if (heap.type(thread).isA("java.util.concurrent.ForkJoinWorkerThread")) {
      int pool = heap.follow(thread, "pool");
      int queues = Math.max(heap.follow(pool, "queues"), heap.follow(pool, "workQueues"));
      return owner != 0 && queues != 0 && heap.graph.slotOf(queues, owner) >= 0;
    }
    return heap.type(thread).name.equals("java.util.TimerThread")
        ? heap.follow(thread, "queue") == queue
        : heap.follow(scene.threads().executor(thread), "workQueue") == queue;
  }
}
