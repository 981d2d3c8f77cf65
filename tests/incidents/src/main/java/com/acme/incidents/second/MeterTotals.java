package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.stream.IntStream;

/**
 * A failed cast stands for a missing reading. With full stack traces demanded, compiled code cannot
 * throw it, and falls back to the interpreter each time. That costs far more than the exception.
 */
@Answer(
    causes = {Cause.DEOPTIMISATION, Cause.EXCEPTIONS},
    names = "MeterTotals.reading|MeterTotals.total")
@Scenario(flags = "-XX:-OmitStackTraceInFastThrow")
public final class MeterTotals {
  private static final Object[] CELLS =
      IntStream.range(0, 4000)
          .<Object>mapToObj(cell -> cell % 20 == 19 ? "n/a" : Long.valueOf(cell))
          .toArray();

  private static long reading(Object cell) {
    try {
      return (Long) cell;
    } catch (ClassCastException e) {
      return 0;
    }
  }

  private static long total() {
    long sum = 0;
    for (Object cell : CELLS) {
      sum += reading(cell);
    }
    return sum;
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("meter", 1, 0, () -> Program.use(total()));
    Threads.loop("billing", 2, 20, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}
