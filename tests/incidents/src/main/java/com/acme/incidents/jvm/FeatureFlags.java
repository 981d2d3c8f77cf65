package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** A flag is a call site, and each poll sets it anew. That discards the code that inlined it. */
@Answer(causes = Cause.DEOPTIMISATION, names = "FeatureFlags.rank|FeatureFlags.poll")
public final class FeatureFlags {
  private static final MutableCallSite WEIGHT =
      new MutableCallSite(MethodHandles.constant(int.class, 1));
  private static final MethodHandle CURRENT_WEIGHT = WEIGHT.dynamicInvoker();

  private static long rank(int candidates) throws Throwable {
    long score = 0;
    for (int i = 0; i < candidates; i++) {
      score += ((long) (int) CURRENT_WEIGHT.invokeExact() * i) ^ (score >>> 3);
    }
    return score;
  }

  private static void poll() {
    WEIGHT.setTarget(MethodHandles.constant(int.class, Program.random(10)));
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("ranker", 1, 0, () -> Program.use(rank(2000)));
    Threads.every("flags", 40, FeatureFlags::poll);
    Program.run();
  }
}
