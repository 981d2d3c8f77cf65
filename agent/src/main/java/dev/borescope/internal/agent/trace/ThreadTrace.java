package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.box.Box;
import org.jspecify.annotations.Nullable;

/**
 * One thread's side of the engine; only that thread uses it. Its words hold the entry of each call
 * in progress and, from {@link #top}, the record that is being built. A platform thread keeps this
 * for life and allocates nothing once warm. A virtual thread has one only inside a traced call.
 *
 * <p>Any call below may overflow the stack. Each step leaves a state that the next probe can use.
 */
final class ThreadTrace extends ThreadStateTable.Entry {
  /** A record takes no more values past this length, which keeps it well inside a block. */
  private static final int MAX_RECORD_WORDS = 160;

  private static final int FIRST_VALUE = 2;
  private static final long NEVER = -1;
  private static final int UNMASKED = Integer.MAX_VALUE;
  private static final int WITHOUT_VALUES = Box.HEAD | Box.HEAD_DATA;
  private static final int WITH_VALUES = WITHOUT_VALUES | Box.DETAIL | Box.DETAIL_DATA;

  final Engine engine;
  final long id;
  final boolean virtual;

  /** Whether it is kept only for one event, because too many virtual threads are inside calls. */
  final boolean detached;

  long[] words;
  int top;
  int cursor;
  int depth;
  private @Nullable TracedCall[] calls = new TracedCall[4];

  /** Above zero while the thread does the agent's work, which is not traced. */
  int busy;

  /** Whether it is one of the agent's, which are busy for good. */
  boolean isOwn;

  /** What {@code suspendthis} and {@code resumethis} have added up to. */
  private int suspensions;

  /**
   * The engine's epoch in which this thread may take the short path to its lane, or to its counts.
   */
  private long buffersIn = NEVER;

  private long countsIn = NEVER;

  /** The depth of the outermost masked call in progress. No short path is taken inside it. */
  private int maskedAt = UNMASKED;

  int indent;
  long lastTime = Long.MIN_VALUE;
  long events;
  boolean hasDelegated;

  /** Whether a trigger or a mask may name the call that is being dispatched. */
  boolean watched;

  /** Null until the first event, and for good if the thread has to share. */
  @Nullable BoxLane ownLane;

  @Nullable BoxLane lastLane;
  boolean sharesLane;

  /** Of mt, by number. Null until something is counted. */
  long @Nullable [] counts;

  /** Null until the short path counts something. */
  Counting @Nullable [] countings;

  ThreadTrace(Engine engine, Thread thread, boolean detached) {
    super(thread);
    this.engine = engine;
    this.detached = detached;
    id = RawAccess.idOf(thread);
    virtual = RawAccess.isVirtual(thread);
    words = new long[virtual ? 16 : 128];
  }

  TraceProbe.@Nullable Token beginMethod(int methodId, @Nullable Object receiver) {
    if (busy > 0) {
      return null;
    }
    Counting[] tokens = countings;
    if (tokens != null && countsIn == engine.epoch && methodId < Box.IS_NATIVE) {
      return tokens[methodId & (Box.IS_STATIC | Box.HAS_VALUES)].enter(receiver instanceof String);
    }
    if (hasDelegated) {
      endFailedConstructors(methodId);
    }
    TracedCall call = begin(Box.ENTRY, methodId);
    if ((methodId & Box.IS_STATIC) == 0) {
      if ((methodId & Box.HAS_VALUES) != 0) {
        putObject(receiver, Box.ENTRY, methodId);
      } else {
        putBits(Box.value(Box.OBJECT, 0, System.identityHashCode(receiver)));
      }
    }
    return call;
  }

  TracedCall begin(int kind, int callId) {
    TracedCall call = depth < calls.length ? calls[depth] : null;
    if (call == null) {
      call = newLevel();
    }
    call.kind = kind;
    call.id = callId;
    call.plain = kind == Box.ENTRY;
    call.start = top;
    beginRecord();
    return call;
  }

  /** A method has few enough of these that they need no limit of their own. */
  void putBits(long bits) {
    int at = cursor;
    long[] to = at < words.length ? words : reserve(1);
    to[at] = bits;
    cursor = at + 1;
  }

  void putNumber(long bits, char type) {
    if (cursor - top < MAX_RECORD_WORDS) {
      reserve(2)[cursor++] = type;
      words[cursor++] = bits;
    }
  }

  void putObject(@Nullable Object value, int kind, int callId) {
    if (cursor - top < MAX_RECORD_WORDS) {
      Plan plan = engine.plan;
      int maxChars = kind == Box.ENTRY ? plan.maxChars : Values.MAX_CHARS;
      boolean ofJdk = kind == Box.POINT_ENTRY && callId != Tracepoints.PARK;
      reserve(2 + (maxChars + Box.CHARS_PER_WORD - 1) / Box.CHARS_PER_WORD);
      busy++;
      try {
        int length = ofJdk ? Values.lengthOf(value) : -1;
        if (length >= 0) {
          putNumber(length, 'I');
          return;
        }
        Object shown = ofJdk ? Values.describe(value) : value;
        boolean masked = plan.hasMasks && engine.masks.hides(shown, plan.textMasks);
        cursor = Values.put(shown, maxChars, masked, engine.names, words, cursor);
      } finally {
        busy--;
      }
    }
  }

  TraceProbe.@Nullable Token commit(TracedCall call) {
    BoxLane lane = ownLane;
    if (buffersIn != engine.epoch || !call.plain || lane == null) {
      return commitSlowly(call);
    }
    long time = nextTime(engine.platformTime());
    int flags = (call.id & Box.HAS_VALUES) != 0 ? WITH_VALUES : WITHOUT_VALUES;
    int length = cursor - top;
    long header = Box.header(Box.ENTRY, flags, depth, call.id, length);
    words[top + 1] = time;
    words[top] = header;
    lane.appendOwn(this, header, time, length);
    push();
    return call;
  }

  void exit(TracedCall call, char type, long bits, @Nullable Object object) {
    BoxLane lane = ownLane;
    boolean hasResult = type != 'V' && (call.id & Box.HAS_VALUES) != 0;
    if (buffersIn != engine.epoch
        || !call.plain
        || call.depth != depth - 1
        || type == 'T'
        || lane == null) {
      exitSlowly(call, type, bits, object);
      return;
    }
    if (hasResult && type == 'L') {
      stageExit(Box.ENTRY, call.id, type, bits, object);
      lane.appendOwn(
          this,
          Box.header(Box.EXIT, WITH_VALUES, call.depth, call.id, cursor - top),
          lastTime,
          cursor - top);
    } else {
      int flags = hasResult ? WITH_VALUES : WITHOUT_VALUES;
      long header =
          Box.header(
              Box.EXIT, flags, call.depth, call.id, hasResult ? FIRST_VALUE + 1 : FIRST_VALUE);
      lane.appendShort(this, header, nextTime(engine.platformTime()), bits);
    }
    pop(call);
  }

  void exitDetached(int kind, int callId, char type, long bits, @Nullable Object object) {
    try {
      stageExit(kind, callId, type, bits, object);
      watched = true;
      engine.dispatch.exit(this, engine.plan, kind, callId, type == 'T', null);
    } finally {
      leaveIfIdle();
    }
  }

  /** Starts a record at the top, where it replaces any that was being built. */
  void beginRecord() {
    cursor = top + FIRST_VALUE;
    if (cursor > words.length) {
      reserve(0);
    }
  }

  void stamp(long time) {
    words[top + 1] = nextTime(time);
  }

  /** No two events of a thread have one time, so their order survives any clock and any merge. */
  private long nextTime(long time) {
    lastTime = time > lastTime ? time : lastTime + 1;
    return lastTime;
  }

  /** Masks the call that is beginning, and all that the thread records until it ends. */
  void beginMask() {
    maskedAt = Math.min(maskedAt, depth);
    buffersIn = NEVER;
    countsIn = NEVER;
  }

  /**
   * Inside a masked call, takes the values out of the staged record, but for the class of a
   * receiver or an exception. A detached thread cannot know what it is inside, so it assumes the
   * worst.
   */
  void applyMask(Plan plan, int kind, int callId) {
    if (isInsideMask(plan)) {
      int first = top + FIRST_VALUE;
      boolean keepsClass =
          cursor > first
              && (kind == Box.THROWN || (kind == Box.ENTRY && (callId & Box.IS_STATIC) == 0));
      cursor = keepsClass ? first + 1 : first;
      if (keepsClass) {
        words[first] = Values.withoutContent(words[first], engine.stringClass);
      }
    }
  }

  boolean isInsideMask(Plan plan) {
    return maskedAt != UNMASKED || (detached && plan.masksMethods);
  }

  /** Adds to the count of {@code suspendthis}. */
  void suspend(int count) {
    suspensions += count;
    buffersIn = NEVER;
    countsIn = NEVER;
  }

  /** Keeps the staged record as the entry of a call in progress. */
  void push() {
    top = cursor;
    depth++;
  }

  void pop(TracedCall call) {
    top = call.start;
    depth = call.depth;
  }

  /** Where the entry at a depth starts, or for the current depth, where the next would. */
  int startOf(int level) {
    TracedCall call = level < depth ? calls[level] : null;
    return call == null ? top : call.start;
  }

  boolean isLive(Plan plan) {
    return suspensions + plan.threadSuspensions <= 0 && !engine.suspended;
  }

  /** Null if a full heap has no room for them. */
  long @Nullable [] counts() {
    if (counts == null && !FullHeap.isFull()) {
      counts = new long[Tracepoints.METHOD_POINTS];
    }
    return counts;
  }

  void leaveIfIdle() {
    if (virtual && depth == 0 && busy == 0 && (suspensions == 0 || detached)) {
      engine.threads.forget(this);
    }
  }

  private TraceProbe.@Nullable Token commitSlowly(TracedCall call) {
    Plan plan = review();
    if (isAsleep(call, plan)) {
      // Its exit is still recorded if tracing has resumed by then.
      cursor = top + FIRST_VALUE;
      words[top] = Box.header(Box.ENTRY, 0, depth, call.id, FIRST_VALUE);
      push();
      return call;
    }
    stamp(engine.now(this));
    int kind = call.kind;
    int callId = call.id;
    watched = !call.plain;
    try {
      engine.dispatch.enter(this, plan, kind, callId);
      return kind == Box.POINT ? null : detached ? engine.detachedCall(kind, callId) : call;
    } finally {
      leaveIfIdle();
    }
  }

  /** Whether nothing would come of an event of this call, so that no clock need be read for it. */
  private boolean isAsleep(TracedCall call, Plan plan) {
    return !isLive(plan) && call.plain && !detached && !plan.watchesMethodTrace;
  }

  /** Returns the plan, having seen whether it allows a short path from now on. */
  private Plan review() {
    long epoch = engine.epochNow();
    Plan plan = engine.plan;
    if (!virtual && isLive(plan) && maskedAt == UNMASKED) {
      buffersIn = plan.onlyBuffers ? epoch : NEVER;
      if (plan.onlyCounts && (countings != null || !FullHeap.isFull())) {
        countings = countings != null ? countings : Counting.newSet();
        countsIn = epoch;
      }
    }
    return plan;
  }

  private void exitSlowly(TracedCall call, char type, long bits, @Nullable Object object) {
    if (!unwindTo(call)) {
      return;
    }
    int callId = call.id;
    boolean thrown = type == 'T';
    try {
      if (call.isMasked()) {
        engine.masks.remember(object);
      }
      Plan plan = review();
      if (!isAsleep(call, plan) || Box.flags(words[call.start]) != 0) {
        stageExit(call.kind, callId, type, bits, object);
        watched = !call.plain;
        engine.dispatch.exit(this, plan, call.kind, callId, thrown, call);
      }
    } finally {
      pop(call);
      maskedAt = depth <= maskedAt ? UNMASKED : maskedAt;
      leaveIfIdle();
    }
    // No handler may cover super(), so the constructor that made this call gets no exit.
    TracedCall caller = thrown && depth > 0 ? calls[depth - 1] : null;
    if (caller != null && caller.delegate == Box.methodOf(callId)) {
      caller.delegate = TracedCall.NOT_DELEGATING;
      exit(caller, 'T', 0, object);
    }
  }

  private void stageExit(int kind, int callId, char type, long bits, @Nullable Object object) {
    beginRecord();
    if (type != 'V' && (kind != Box.ENTRY || (callId & Box.HAS_VALUES) != 0)) {
      if (type == 'L' || type == 'T') {
        putObject(object, kind == Box.ENTRY ? kind : Box.POINT_EXIT, callId);
      } else if (kind == Box.ENTRY) {
        putBits(bits);
      } else {
        putNumber(bits, type);
      }
    }
    stamp(engine.now(this));
  }

  /** Drops the calls inside one whose exits were missed. Returns false if it has ended itself. */
  private boolean unwindTo(TracedCall call) {
    while (depth > call.depth + 1) {
      TracedCall inner = calls[depth - 1];
      if (inner != null) {
        inner.delegate = TracedCall.NOT_DELEGATING;
        pop(inner);
      }
    }
    return depth > call.depth;
  }

  /** A constructor whose {@code super()} has no probes may have thrown unseen. */
  private void endFailedConstructors(int entering) {
    for (TracedCall call;
        depth > 0
            && (call = calls[depth - 1]) != null
            && call.delegate != TracedCall.NOT_DELEGATING; ) {
      if (call.delegate == Box.methodOf(entering) || isConstructing(call)) {
        return;
      }
      call.delegate = TracedCall.NOT_DELEGATING;
      // Being busy keeps a virtual thread's state for the call that is beginning.
      busy++;
      try {
        exit(call, 'T', 0, null);
      } finally {
        busy--;
      }
    }
  }

  private boolean isConstructing(TracedCall constructor) {
    FullHeap.check();
    busy++;
    try {
      String className = engine.names.names.method(constructor.id).className();
      int open = 0;
      for (int level = 0; level < depth; level++) {
        TracedCall call = calls[level];
        Method method =
            call == null || call.kind != Box.ENTRY ? null : engine.names.names.method(call.id);
        open +=
            method != null && method.name().equals("<init>") && method.className().equals(className)
                ? 1
                : 0;
      }
      return CurrentStack.mayHoldConstructors(className, open);
    } finally {
      busy--;
    }
  }

  private long[] reserve(int count) {
    if (cursor + count > words.length) {
      grow(count);
    }
    return words;
  }

  private void grow(int count) {
    try {
      FullHeap.check();
      long[] longer = new long[2 * (cursor + count)];
      System.arraycopy(words, 0, longer, 0, words.length);
      words = longer;
    } catch (OutOfMemoryError e) {
      throw FullHeap.met(e);
    }
  }

  private TracedCall newLevel() {
    if (depth >= Box.UNKNOWN_DEPTH - 1) {
      throw new StackOverflowError();
    }
    try {
      FullHeap.check();
      if (depth == calls.length) {
        @Nullable TracedCall[] longer = new TracedCall[2 * depth];
        System.arraycopy(calls, 0, longer, 0, depth);
        calls = longer;
      }
      TracedCall call = new TracedCall(this, depth);
      calls[depth] = call;
      return call;
    } catch (OutOfMemoryError e) {
      throw FullHeap.met(e);
    }
  }
}
