package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Trigger;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Names;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import java.util.Arrays;

/** A trigger with its counts. Thread-safe. */
final class ArmedTrigger {
  private static final int HITS = 0;
  private static final int ACTIONS = 1;
  private static final byte MATCHES = 1;
  private static final byte DIFFERS = 2;

  final Trigger trigger;
  private final long[] counts = new long[2];

  /** By method, once it has been asked. Threads that race store the same answers. */
  private byte[] answers = new byte[0];

  ArmedTrigger(Trigger trigger) {
    this.trigger = trigger;
  }

  boolean watches(int methodId, Names names) {
    MethodPattern spec = trigger.method;
    if (spec == null) {
      return false;
    }
    int index = Box.methodOf(methodId);
    byte[] known = answers;
    if (index >= known.length) {
      known = Arrays.copyOf(known, 2 * index + 1);
      answers = known;
    }
    if (known[index] == 0) {
      Method method = names.method(methodId);
      known[index] = spec.matches(method.className(), method.name()) ? MATCHES : DIFFERS;
    }
    return known[index] == MATCHES;
  }

  /** Whether it waits for a throwable of which no class is loaded, as after a slip in its name. */
  boolean lacksThrowable() {
    if (trigger.throwable == null || counts[HITS] > 0 || FullHeap.isFull()) {
      return false;
    }
    try (Jvmti jvmti = Environment.open("borescope")) {
      for (Class<?> type : jvmti.classes().loaded()) {
        if (Throwable.class.isAssignableFrom(type) && trigger.catches(type)) {
          return false;
        }
      }
      return true;
    } catch (JvmtiException | OutOfMemoryError exitedOrFull) {
      // Ending the recording matters more.
      return false;
    }
  }

  /** Counts a hit towards the delay. */
  void hit() {
    if (counts[HITS] <= trigger.delay) {
      RawAccess.getAndAdd(counts, HITS, 1);
    }
  }

  /** Counts an action towards the limit, and returns whether it may run. */
  boolean allowsAction() {
    return counts[HITS] > trigger.delay
        && counts[ACTIONS] < trigger.limit
        && RawAccess.getAndAdd(counts, ACTIONS, 1) < trigger.limit;
  }

  /** Counts a hit, and returns whether its action runs. Exact among threads. */
  boolean fires() {
    if (counts[HITS] - trigger.delay >= trigger.limit) {
      return false;
    }
    long past = RawAccess.getAndAdd(counts, HITS, 1) - trigger.delay;
    return past >= 0 && past < trigger.limit;
  }
}
