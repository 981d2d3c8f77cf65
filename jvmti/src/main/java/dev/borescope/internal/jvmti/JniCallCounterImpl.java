package dev.borescope.internal.jvmti;

import dev.borescope.jvmti.JniCallCounter;
import dev.borescope.jvmti.JniCallCounter.Function;
import dev.borescope.jvmti.JvmtiException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JVM has one function table, so all counters share one set of totals and subtract. */
final class JniCallCounterImpl implements JniCallCounter {
  private static int open;

  private final Environment environment;
  private final long[] atStart = Calls.jniCallCounts();
  private volatile long @Nullable [] atClose;

  private JniCallCounterImpl(Environment environment) {
    this.environment = environment;
  }

  static JniCallCounter start(Environment environment) {
    // Under the lock that closing the environment takes, so that the table is always restored.
    synchronized (environment.events()) {
      JniCallCounterImpl counter = new JniCallCounterImpl(environment);
      change(environment, 1);
      environment.own(counter);
      return counter;
    }
  }

  private static synchronized void change(Environment environment, int by) {
    environment.requireOpen();
    if (open == 0 || open + by == 0) {
      Calls.countJniCalls(environment.handle(), by > 0);
    }
    open += by;
  }

  @Override
  public Map<Function, Long> counts() {
    long[] last = atClose;
    long[] now = last == null ? Calls.jniCallCounts() : last;
    Map<Function, Long> counts = new EnumMap<>(Function.class);
    int index = 0;
    for (Function function : Function.values()) {
      counts.put(function, now[index] - atStart[index]);
      index++;
    }
    return Collections.unmodifiableMap(counts);
  }

  @Override
  public void close() {
    synchronized (environment.events()) {
      if (environment.disown(this)) {
        atClose = Calls.jniCallCounts();
        try {
          change(environment, -1);
        } catch (JvmtiException e) {
          Environment.throwUnlessShutdown(e);
        }
      }
    }
  }
}
