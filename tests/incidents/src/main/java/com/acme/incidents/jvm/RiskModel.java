package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.nio.ByteBuffer;

/** Under Parallel GC a counted loop has no poll, so every collection waits for it to end. */
@Answer(causes = Cause.SAFEPOINT, names = "RiskModel.simulate")
@Scenario(flags = {"-XX:+UseParallelGC", "-Xmn8m"})
public final class RiskModel {
  private static long simulate(int paths) {
    long state = 1;
    for (int i = 0; i < paths; i++) {
      state = state * 31 + (state >>> 7) + i;
    }
    return state;
  }

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 50_000; i++) {
      Program.use(simulate(1000));
    }
    Threads.loop("risk", 1, 200, () -> Program.use(simulate(500_000_000)));
    Threads.loop("quotes", 8, 5, () -> Program.use(ByteBuffer.allocate(30_000).limit(8)));
    Program.run();
  }
}
