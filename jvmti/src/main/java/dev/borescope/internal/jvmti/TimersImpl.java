package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_CURRENT_THREAD_CPU_TIME;
import static dev.borescope.jvmti.Capability.GET_THREAD_CPU_TIME;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Timers;
import dev.borescope.jvmti.Timers.Kind;
import dev.borescope.jvmti.Timers.TimerInfo;
import java.util.List;

final class TimersImpl implements Timers {
  /** {@code JVMTI_TIMER_USER_CPU}; the other kinds follow it in the order of {@link Kind}. */
  private static final int FIRST_KIND = 30;

  private final Environment environment;

  TimersImpl(Environment environment) {
    this.environment = environment;
  }

  @Override
  public long nanoTime() {
    return Calls.GetTime(environment.handle());
  }

  @Override
  public TimerInfo nanoTimeInfo() {
    return info(Calls.GetTimerInfo(environment.handle()));
  }

  @Override
  public long currentThreadCpuTime() {
    return Calls.GetCurrentThreadCpuTime(environment.handle(GET_CURRENT_THREAD_CPU_TIME));
  }

  @Override
  public TimerInfo currentThreadCpuTimeInfo() {
    return info(
        Calls.GetCurrentThreadCpuTimerInfo(environment.handle(GET_CURRENT_THREAD_CPU_TIME)));
  }

  @Override
  public long threadCpuTime(Thread thread) {
    return Calls.GetThreadCpuTime(environment.handle(GET_THREAD_CPU_TIME), requireNonNull(thread));
  }

  @Override
  public TimerInfo threadCpuTimeInfo() {
    return info(Calls.GetThreadCpuTimerInfo(environment.handle(GET_THREAD_CPU_TIME)));
  }

  private static TimerInfo info(long[] words) {
    return new TimerInfo(
        List.of(Kind.values()).get((int) words[3] - FIRST_KIND),
        words[0],
        words[1] != 0,
        words[2] != 0);
  }
}
