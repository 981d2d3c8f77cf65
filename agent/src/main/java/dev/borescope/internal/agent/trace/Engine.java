package dev.borescope.internal.agent.trace;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.boot.TraceLink;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.options.trace.Action;
import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.options.trace.Route;
import dev.borescope.internal.options.trace.TextMask;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Names;
import dev.borescope.internal.recording.box.TraceRecord;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind the trace probes for one recording. Until a thread is marked as busy, the code
 * that probes reach calls none of the JDK's methods but intrinsics, and loads no class.
 */
final class Engine extends TraceProbe {
  static {
    RawAccess.preload(
        Object.class,
        Thread.class,
        System.class,
        String.class,
        Math.class,
        Throwable.class,
        RuntimeException.class,
        VirtualMachineError.class,
        LinkageError.class,
        StackOverflowError.class,
        OutOfMemoryError.class,
        Class.class,
        Enum.class,
        Number.class,
        Integer.class,
        Long.class,
        Boolean.class,
        Character.class,
        Short.class,
        Byte.class,
        Double.class,
        Float.class,
        Bore.class,
        Output.class,
        ThreadIds.class,
        Box.class,
        TraceRecord.class,
        Action.class,
        TracedCall.class,
        Counting.class,
        DetachedCall.class,
        Hook.class,
        BoxLane.class,
        ThisProcess.class,
        ThreadTrace.class,
        Values.class,
        CurrentStack.class,
        FullHeap.class,
        Masks.class,
        TextMask.class,
        TraceLink.Listener.class);
  }

  private static final long EPOCH = RAW.objectFieldOffset(Engine.class, "epoch");
  private static final int DETACHED_CALLS = 1024;

  final BoxMemory box;
  final Blocks blocks;
  final NameTable names;
  final TracedThreads threads;
  final Masks masks = new Masks();

  /** The id of the class {@link String}. */
  final int stringClass;

  /** Where {@code print} goes under {@code attach}. Null for the process's standard error. */
  final @Nullable Outbox printed;

  final Dispatch dispatch = new Dispatch(this);
  final Actions actions;
  final List<TraceLink.Listener> listeners = new CopyOnWriteArrayList<>();
  private final boolean coarse;

  /** What probes call: this, or under a budget a meter in front of it. */
  private final TraceProbe front;

  private final @Nullable DetachedCall[] detachedCalls = new DetachedCall[DETACHED_CALLS];

  /** By index. Guarded by this, as are changes of the plan. */
  private final List<Declaration> points = new ArrayList<>();

  /** The tracepoints that the budget has taken out. Guarded by this. */
  private final BitSet switchedOff = new BitSet();

  /** Empty for the working directory. */
  volatile String snapFolder = "";

  /** The switches that applications' jars read, each with the index of its first tracepoint. */
  private final Map<boolean[], Integer> switches = new WeakHashMap<>();

  /** In pages, so that counting goes on while applications add tracepoints. */
  private final long[] @Nullable [] counts = new long[Applications.MAX_TRACEPOINTS / 1024][];

  volatile Plan plan;
  volatile boolean suspended;

  /**
   * Rises after each change of the plan or of {@link #suspended}, so a probe need check no more.
   * Like the coarse time it is not volatile: each probe has just read one that is, and more would
   * slow it.
   */
  long epoch;

  private long coarseTime = System.nanoTime();
  private boolean installed;
  private @Nullable Printer printer;

  Engine(
      BoxMemory box,
      TraceOptions options,
      DeferredTasks errands,
      @Nullable Meter meter,
      @Nullable Outbox printed) {
    this.box = box;
    blocks = new Blocks(box);
    names = new NameTable(box);
    stringClass = names.idOf(String.class);
    this.printed = printed;
    front = meter == null ? this : new MeteredProbe(this, meter);
    coarse = options.hasCoarseClock();
    suspended = options.suspends();
    plan = new Plan(options, Tracepoints.all(), switchedOff, null);
    threads = new TracedThreads(this, blocks, options);
    actions = new Actions(this, errands);
    declare(Tracepoints.all());
  }

  @Override
  protected @Nullable Token onBegin(int method, @Nullable Object receiver) {
    ThreadTrace thread = threads.of(Thread.currentThread());
    return thread == null ? null : thread.beginMethod(method, receiver);
  }

  @Override
  protected @Nullable Token onPoint(int tracepoint) {
    return begin(tracepoint);
  }

  @Override
  protected void onThrowable(Throwable created) {
    TracedCall call = begin(Tracepoints.THROWABLE);
    if (call != null) {
      call.thread.putObject(created, Box.POINT, Tracepoints.THROWABLE);
      call.thread.commit(call);
    }
    ThreadTrace thread = plan.hasThrowTriggers ? current() : null;
    if (thread != null && thread.busy == 0) {
      thrown(thread, created.getClass(), Tracepoints.THROWABLE);
    }
  }

  /** Sets off the triggers that wait for this class of throwable. */
  void thrown(ThreadTrace thread, Class<?> type, int tracepoint) {
    Plan now = plan;
    thread.busy++;
    try {
      for (ArmedTrigger armed : now.triggers) {
        Action action = armed.trigger.action;
        if (action != null && armed.trigger.catches(type) && armed.fires()) {
          actions.run(thread, action, armed.trigger.text, now.routes[tracepoint]);
        }
      }
    } finally {
      thread.busy--;
      thread.leaveIfIdle();
    }
  }

  /** Fires a tracepoint for something that the JVM reported, at a time by the precise clock. */
  void fire(int tracepoint, long nanoTime, @Nullable Object... values) {
    TracedCall call = begin(tracepoint);
    if (call != null) {
      ThreadTrace thread = call.thread;
      try {
        for (Object value : values) {
          thread.putObject(value, Box.POINT, tracepoint);
        }
        thread.stamp(nanoTime);
        dispatch.enter(thread, plan, Box.POINT, tracepoint);
      } finally {
        thread.leaveIfIdle();
      }
    }
  }

  /** The same for news that is not of the thread's own doing, so the agent's may bring it too. */
  void relay(int tracepoint, long nanoTime, @Nullable Object... values) {
    ThreadTrace thread = plan.wants(tracepoint) ? current() : null;
    if (thread == null || !thread.isOwn) {
      fire(tracepoint, nanoTime, values);
      return;
    }
    thread.busy--;
    try {
      fire(tracepoint, nanoTime, values);
    } finally {
      thread.busy++;
    }
  }

  /**
   * Fires a tracepoint now, without allocating.
   *
   * @param subject its first value, or null if that is the number
   * @param type the number's, as a letter of a descriptor, or V for none
   */
  void fireNow(int tracepoint, @Nullable Object subject, char type, long number) {
    TracedCall call = begin(tracepoint);
    if (call != null) {
      ThreadTrace thread = call.thread;
      try {
        if (subject != null) {
          thread.putObject(subject, Box.POINT, tracepoint);
        }
        if (type != 'V') {
          thread.putNumber(number, type);
        }
        thread.stamp(System.nanoTime());
        dispatch.enter(thread, plan, Box.POINT, tracepoint);
      } finally {
        thread.leaveIfIdle();
      }
    }
  }

  @Nullable ThreadTrace current() {
    return threads.of(Thread.currentThread());
  }

  /** A virtual thread forgets its last time between calls, so only the precise clock orders it. */
  long now(ThreadTrace thread) {
    return thread.virtual ? System.nanoTime() : platformTime();
  }

  /** Reads the epoch before anything that follows. */
  long epochNow() {
    return RAW.getLongVolatile(this, EPOCH);
  }

  /** Sets the coarse clock. */
  void tick() {
    coarseTime = System.nanoTime();
    RAW.storeFence();
  }

  long platformTime() {
    return coarse ? coarseTime : System.nanoTime();
  }

  /** Stops or restarts tracing on every thread. */
  void suspend(boolean stops) {
    suspended = stops;
    RAW.getAndAddLong(this, EPOCH, 1);
  }

  /** Stops or resumes tracing the current thread. Such stretches may nest. */
  void mute(boolean begins) {
    ThreadTrace thread = current();
    if (thread != null) {
      thread.busy = Math.max(0, thread.busy + (begins ? 1 : -1));
      thread.leaveIfIdle();
    }
  }

  void count(ThreadTrace thread, int tracepoint) {
    long[] own = tracepoint < Tracepoints.METHOD_POINTS && !thread.virtual ? thread.counts() : null;
    if (own != null) {
      own[tracepoint]++;
    } else {
      RawAccess.add(requireNonNull(counts[tracepoint / 1024]), tracepoint % 1024, 1);
    }
  }

  /** A line such as {@code mt.0 21 } for each tracepoint that was counted, as J9 writes them. */
  synchronized String counts() {
    long[] ofMethods = threads.counts();
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < points.size(); index++) {
      long count =
          requireNonNull(counts[index / 1024])[index % 1024]
              + (index < ofMethods.length ? ofMethods[index] : 0);
      if (count > 0) {
        text.append(points.get(index).id()).append(' ').append(count).append(" \n");
      }
    }
    return text.toString();
  }

  DetachedCall detachedCall(int kind, int id) {
    DetachedCall known = detachedCalls[id % DETACHED_CALLS];
    if (known == null || !known.isOf(kind, id)) {
      FullHeap.check();
      known = new DetachedCall(this, kind, id);
      detachedCalls[id % DETACHED_CALLS] = known;
    }
    return known;
  }

  /** Loads what probes will need, which is not safe in the middle of the JDK's own loading. */
  void rehearse() {
    long[] words = new long[Values.MAX_WORDS + 2];
    for (Object value :
        new Object[] {"", 0, Action.SNAP, new Error(""), words, new byte[] {-1}, new char[1]}) {
      Values.lengthOf(value);
      Values.put(Values.describe(value), 1, masks.hides(value, plan.textMasks), names, words, 2);
    }
    // There will be no room to name these when they are thrown.
    names.idOf(OutOfMemoryError.class);
    names.idOf(StackOverflowError.class);
    for (int index = 0; index < plan.routes.length; index++) {
      if ((plan.routes[index] & Route.SHOWN) != 0) {
        printer().rehearse();
        break;
      }
    }
  }

  /** Two threads may each make one; either will do. */
  Printer printer() {
    Printer made = printer;
    if (made == null) {
      made = new Printer(this);
      printer = made;
    }
    return made;
  }

  /** Adds an application's tracepoints, and returns the index of the first, or -1 if too many. */
  synchronized int register(List<Declaration> added) {
    int first = points.size();
    if (first + added.size() > Applications.MAX_TRACEPOINTS) {
      return -1;
    }
    declare(added);
    follow(plan.options);
    return first;
  }

  /** Keeps an array of switches in step with the tracepoints from an index on. */
  synchronized void drive(int first, boolean[] on) {
    switches.put(on, first);
    follow(plan.options);
  }

  synchronized void follow(TraceOptions options) {
    plan = new Plan(options, points, switchedOff, plan);
    RAW.getAndAddLong(this, EPOCH, 1);
    blocks.waitsForWriter = installed && options.isDynamic();
    for (Map.Entry<boolean[], Integer> entry : switches.entrySet()) {
      for (int number = 0; number < entry.getKey().length; number++) {
        entry.getKey()[number] = installed && plan.routes[entry.getValue() + number] != 0;
      }
    }
    TraceProbe.install(installed && plan.tracesMethods ? front : null, installed ? front : null);
  }

  /** Takes a tracepoint from every destination, for good. */
  synchronized void switchOff(int tracepoint) {
    switchedOff.set(tracepoint);
    follow(plan.options);
  }

  /** Lets the probes reach this engine, or stops them. */
  synchronized void install(boolean on) {
    installed = on;
    if (!on) {
      suspended = true;
    }
    follow(plan.options);
  }

  private @Nullable TracedCall begin(int tracepoint) {
    ThreadTrace thread = plan.wants(tracepoint) ? current() : null;
    if (thread == null || thread.busy > 0) {
      return null;
    }
    return thread.begin(
        Hook.exitOf(tracepoint, false) == tracepoint ? Box.POINT : Box.POINT_ENTRY, tracepoint);
  }

  private synchronized void declare(List<Declaration> added) {
    for (Declaration point : added) {
      if (points.size() % 1024 == 0) {
        counts[points.size() / 1024] = new long[1024];
      }
      names.define(Box.TRACEPOINT, points.size(), Names.fieldsOf(point));
      points.add(point);
    }
  }
}
