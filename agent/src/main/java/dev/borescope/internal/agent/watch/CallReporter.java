package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.agent.trace.CurrentStack;
import dev.borescope.internal.options.watch.WatchOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Turns the calls that match into messages, on the threads that made them, up to the count. */
final class CallReporter {
  private final WatchOptions options;
  private final Layouts layouts;
  private final WatchMasks masks;
  private final Outbox outbox;

  /** What calls in progress have captured. A million parked threads must not fill the heap. */
  private final AtomicLong heldBytes = new AtomicLong();

  private final AtomicLong admitted = new AtomicLong();
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();

  CallReporter(WatchOptions options, Layouts layouts, WatchMasks masks, Outbox outbox) {
    this.options = options;
    this.layouts = layouts;
    this.masks = masks;
    this.outbox = outbox;
  }

  boolean hasSentAll() {
    return sent.get() >= options.count;
  }

  /** The matches that found the outbox full. */
  long dropped() {
    return dropped.get();
  }

  /** Takes a call that is sure to match as it begins. Returns false if it is the agent's own. */
  boolean begin(OpenCall call) {
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return false;
    }
    try {
      if (Output.isOwnThread(work.thread)) {
        return false;
      }
      masks.follow(work.trace());
      call.isMasked = masks.hidesCall(call.method.method);
      if (!options.readsAfter && outbox.hasRoom() && heldBytes.get() < Outbox.CAPACITY) {
        Capture capture = arguments(call, false);
        call.capture = capture;
        heldBytes.addAndGet(weightOf(capture));
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      work.end();
    }
  }

  /** Takes a call that has matched as it ends. Returns whether more are wanted. */
  boolean end(OpenCall call, long nanos, boolean threw, long bits, @Nullable Object object) {
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return true;
    }
    try {
      Capture begun = call.capture;
      heldBytes.addAndGet(begun == null ? 0 : -weightOf(begun));
      if (Output.isOwnThread(work.thread)) {
        return true;
      } else if (!outbox.hasRoom()) {
        dropped.incrementAndGet();
        return true;
      }
      masks.follow(work.trace());
      byte[] message = message(call, nanos, threw, bits, object);
      long place = admitted.incrementAndGet();
      if (place <= options.count) {
        try {
          outbox.add(message);
        } finally {
          sent.incrementAndGet();
        }
      }
      return place < options.count;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      work.end();
    }
  }

  byte[] message(OpenCall call, long nanos, boolean threw, long bits, @Nullable Object object)
      throws IOException {
    long startMillis = System.currentTimeMillis() - nanos / 1_000_000;
    call.isMasked |= masks.hidesCall(call.method.method);
    Capture capture = call.capture != null ? call.capture : arguments(call, true);
    char type = threw ? Field.REFERENCE : call.method.resultType;
    if (type == WatchedMethod.VOID) {
      capture.out.absent();
    } else if (!call.isMasked) {
      capture.add(type, bits, object, options.depth);
    } else if (threw && object != null) {
      capture.addMasked(object);
    } else {
      capture.out.masked();
    }
    Thread thread = Thread.currentThread();
    return capture.out.endCall(threw, startMillis, nanos, ThreadIds.identityOf(thread), callers());
  }

  private Capture arguments(OpenCall call, boolean atExit) throws IOException {
    char[] types = call.method.argumentTypes;
    Capture capture =
        new Capture(options, layouts, masks, types.length + (options.opensReceiver ? 2 : 1));
    capture.out.beginCall(call.method.method, atExit);
    if (call.receiver == null) {
      capture.out.absent();
    } else if (call.isMasked) {
      capture.addMasked(call.receiver);
    } else {
      capture.add(Field.REFERENCE, 0, call.receiver, options.opensReceiver ? options.depth : 0);
    }
    for (int index = 0; index < types.length; index++) {
      if (call.isMasked) {
        capture.out.masked();
      } else {
        capture.add(types[index], call.bitsAt(index), call.objectAt(index), options.depth);
      }
    }
    capture.out.endArguments();
    return capture;
  }

  /** Without the method's own frame, whose line after a throw would be that of the probe. */
  private List<String> callers() {
    List<StackTraceElement> frames = options.withStack ? CurrentStack.ofApplication() : List.of();
    List<String> callers = new ArrayList<>();
    for (int index = 1; index < frames.size(); index++) {
      callers.add(CurrentStack.textOf(frames.get(index)));
    }
    return callers;
  }

  /** Its buffer grows by doubling. */
  private static long weightOf(Capture capture) {
    return 512 + 2L * capture.out.size();
  }
}
